#include <gmock/gmock.h>

#include "compiler/accounting/model.h"
#include "compiler/model/gres.h"
#include "compiler/model/topology.h"
#include "scheduler/simulate/alteration.h"
#include "scheduler/simulate/calibration.h"
#include "scheduler/simulate/charts.h"
#include "scheduler/simulate/fitting.h"
#include "scheduler/simulate/node_lists.h"
#include "scheduler/simulate/shares.h"
#include "tests/scheduler/policy_desk.h"
#include "tests/scheduler/simulated.h"
#include "tests/scheduler/workloads.h"

namespace confc::scheduling {
namespace {

using testing::HasSubstr;

Result<AlteredCluster> altered_by(const Cluster& cluster, const std::vector<std::string>& texts) {
  return combinations_of(texts).and_then([&](const auto& all) { return alter(cluster, all.at(0)); });
}

Cluster campus_with(const test::Campus& campus) { return test::cluster_of(campus.files()); }

TEST(Alteration, CommasMakeASweepUnlessTheValueIsAList) {
  EXPECT_EQ(combinations_of({"PriorityWeightAge=1,2", "nodes.gpu=1,2,3"})->size(), 6U);
  EXPECT_EQ(combinations_of({"SchedulerParameters=defer,bf_window=5"})->size(), 1U);
  EXPECT_EQ(combinations_of({"PreemptMode=SUSPEND,GANG", "preemptmode=OFF"})->size(), 2U);
  EXPECT_EQ(combinations_of({"qos.high.MaxTRESPerUser.cpu=4,8"})->size(), 2U);
  EXPECT_THAT(combinations_of({"qos.high.MaxTRESPerUser=cpu=4,8"}).error().remedy,
              HasSubstr("MaxTRESPerUser.cpu=A,B"));
  EXPECT_THAT(combinations_of({"MaxTime=5"}).error().remedy, HasSubstr("partition.NAME.MaxTime"));
  EXPECT_FALSE(combinations_of({"nodes.a=1,2,3,4,5,6,7,8,9", "nodes.b=1,2,3,4,5,6,7,8"}));
}

TEST(Alteration, ChangesSettingsPartitionsAndAccounts) {
  const Cluster before = campus_with(
      {.settings = "SchedulerParameters=defer,bf_window=5", .high = "MaxTRESPerUser=cpu=2,node=1"});
  const Cluster after = altered_by(before, {"SchedulerParameters.bf_window=9", "SchedulerParameters.defer=no",
                                            "partition.cpu.MaxTime=1:00:00", "qos.high.MaxTRESPerUser.cpu=4",
                                            "account.arts.Fairshare=7"})
                            .value()
                            .cluster;
  EXPECT_EQ(after.config->value("SchedulerParameters"), "bf_window=9");
  EXPECT_EQ(after.find_partition("cpu")->max_time, 60U);
  EXPECT_EQ(after.accounting->find_qos("high")->values.tres(accounting::Attribute::max_tres_per_user),
            (accounting::TresAmounts{{"cpu", 4}, {"node", 1}}));
  EXPECT_EQ(after.accounting->find_association("arts")->values.number(accounting::Attribute::fairshare), 7U);
  EXPECT_EQ(before.find_partition("cpu")->max_time, 600U);
  for (const char* bad : {"PriorityWeightAge=many", "partition.cpu.MaxTime=soon", "partition.gone.MaxTime=5",
                          "qos.gone.MaxWall=5", "qos.high.MaxWall=soon", "nodes.gone=2", "nodes.gpu=x",
                          "SelectType=select/none"}) {
    const auto altered = altered_by(before, {bad});
    EXPECT_THAT(altered ? "" : altered.error().cause, HasSubstr(bad));
  }
}

TEST(Alteration, NewNodesAreLikeTheLastInEveryFile) {
  const Cluster before = test::cluster_of(
      "GresTypes=gpu\nTopologyPlugin=topology/tree\nNodeName=g[08-09] NodeAddr=a[1-2] "
      "Gres=gpu:2\nNodeName=g11\n"
      "NodeSet=set Nodes=g[08-09]\nPartitionName=p Nodes=set\nPartitionName=q Nodes=g11\n"
      "--- gres.conf\nNodeName=g[08-09] Name=gpu File=/dev/nvidia[0-1]\n"
      "--- topology.conf\nSwitchName=s1 Nodes=g08,g11\nSwitchName=s2 Nodes=g09\nSwitchName=top "
      "Switches=s[1-2]\n");
  const AlteredCluster more = altered_by(before, {"nodes.set=4"}).value();
  const Cluster& grown = more.cluster;
  EXPECT_THAT(more.partitions, testing::ElementsAre("p"));
  EXPECT_EQ(grown.fold(grown.find_partition("p")->nodes), "g[08-10,12]");
  EXPECT_EQ(grown.gres().of(*grown.find_node("g12")).find("gpu")->devices.at(1).file, "/dev/nvidia1");
  EXPECT_EQ(grown.fold(grown.topology().all[0].units[1].nodes), "g[09-10,12]");
  const Cluster shrunk = altered_by(before, {"nodes.p=1"}).value().cluster;
  EXPECT_EQ(shrunk.nodes.size(), 2U);
  EXPECT_THAT(shrunk.find_partition("p")->undefined_nodes, testing::IsEmpty());
  EXPECT_EQ(altered_by(before, {"nodes.q=0"}).value().cluster.groups.size(), 1U);
}

TEST(Fitting, ShortensOnlyWhatWasAllowedBefore) {
  const Cluster before = campus_with({});
  const Cluster after = campus_with({.high = "MaxWall=60", .ann = "MaxWall=120"});
  const Workload jobs = workload_in(
      "runs=7200 -t 600 -n2 --uid=bob -q high\nruns=60 -t 600 --uid=ann\n-t 600 --uid=bob\n-t 601 "
      "--uid=ann\n");
  const FittedWorkload fitted = fit_workload(jobs, after, {}, {.before = &before});
  std::vector<std::uint64_t> minutes;
  for (const WorkloadJob& job : fitted.workload.value().jobs)
    minutes.push_back(*fitted.workload->kinds[job.kind].time_limit);
  EXPECT_THAT(minutes, testing::ElementsAre(60, 120, 600, 601));
  EXPECT_THAT(fitted.adjustments, testing::FieldsAre(2, 1, 2.0, 0));
  EXPECT_FALSE(fit_workload(jobs, after, {}, {}).workload);
  EXPECT_FALSE(fit_workload(jobs, after, {}, {.before = &before, .keeps_time_limits = true}).workload);
}

TEST(Fitting, RealJobsLoseReservationsThatAreGone) {
  const Cluster cluster = campus_with(
      {.reservations = "ReservationName=here StartTime=now Duration=60 Nodes=n1 Users=ann\n"
                       "ReservationName=later StartTime=now+9days Duration=60 Nodes=n1 Users=ann"});
  const Workload jobs =
      workload_in("JobID|Submit|Elapsed|Reservation\n1|5|1:00|here\n2|5|1:00|later\n3|5|1:00|gone\n");
  const FittedWorkload fitted = fit_workload(jobs, cluster, {}, {});
  EXPECT_EQ(fitted.adjustments.unreserved, 2U);
  EXPECT_EQ(fitted.workload.value().request_of(fitted.workload->jobs[0]).reservation, "here");

  const Workload waiting =
      workload_in("JobID|Submit|Start|End|State|Reservation\n1|5|Unknown|Unknown|PENDING|later\n");
  EXPECT_EQ(fit_workload(waiting, cluster, {}, {}).adjustments.unreserved, 0U);
}

TEST(Shares, FollowDefaultAccountsAndTheTree) {
  const Simulated run(test::Campus{.science = "Fairshare=3"}.files(),
                      "runs=300 -n3 --uid=ann\nruns=300 -n1 --uid=cy\n");
  const Shares shares = shares_of(run.cluster, {}, run.workload, run.outcome);
  EXPECT_EQ(shares.accounts.at(0).name, "physics");
  EXPECT_DOUBLE_EQ(*shares.accounts[0].cpu_share, 0.75);
  EXPECT_EQ(shares.accounts[0].fair_share, 0.75);
  EXPECT_EQ(shares.qos.at(0).jobs, 2U);
}

TEST(Calibration, LeavesOutTheTimeThatAJobWasHeldAndCountsJobsThatItLoses) {
  const Simulated run(plain_nodes(1),
                      "JobID|Submit|Eligible|Start|End|NCPUS\n1|0|900|960|990|1\n2|0|0|0|9|5\n");
  const Calibration calibration =
      calibrate(run.cluster, run.workload, run.workload.owners, run.outcome).value();
  EXPECT_EQ(calibration.total.real.mean, 60.0);
  EXPECT_EQ(calibration.total.simulated.mean, 0.0);
  EXPECT_EQ(calibration.total.missed, 1U);
  EXPECT_EQ(calibration.agreement(), Agreement::poor);
}

TEST(Charts, ANodeWhoseGpusAreBusyIsFull) {
  const Simulated run(test::Campus{}.files(), "runs=100 -p gpu -n1 --gres=gpu:4\n");
  const Charts charts = chart(run.cluster, run.workload, run.outcome, {0, 100});
  EXPECT_NEAR(charts.row_use.at(*run.cluster.find_node("g1")).at(5), 1, 1e-9);
}

TEST(NodeLists, AreWhatFoldingTheNamesGives) {
  const Cluster cluster = test::cluster_of("NodeName=a,a[8-10],a-b[1-2],a[08-09],a12,login\n");
  const NodeLists lists(cluster);
  for (unsigned subset = 0; subset < 1U << cluster.nodes.size(); ++subset) {
    std::vector<NodeId> nodes;
    std::vector<HeldNodes> runs;
    for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
      if (((subset >> node) & 1U) == 0) continue;
      if (nodes.empty() || nodes.back() + 1 != node) runs.push_back({node, 0});
      ++runs.back().count;
      nodes.push_back(node);
    }
    std::string text;
    lists.append(text, runs);
    ASSERT_EQ(text, cluster.fold(nodes));
  }
}

}  // namespace
}  // namespace confc::scheduling
