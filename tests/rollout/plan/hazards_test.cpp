#include "rollout/plan/hazards.h"

#include <algorithm>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/schema/value.h"
#include "tests/support/cluster.h"

namespace confc::rollout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string two_queues =
    "NodeName=n[1-2] CPUs=2 RealMemory=1000\nPartitionName=a Nodes=ALL Default=YES\nPartitionName=b "
    "Nodes=ALL\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class Harm : public testing::Test {
 protected:
  static constexpr std::uint64_t now = 1'000'000;

  Harm() { live.settings.time = now; }

  LiveJob& submit(const std::string& partition, const std::string& nodes = {}) {
    const std::string id = std::to_string(live.jobs.size() + 1);
    return live.jobs.emplace_back(
        LiveJob{.id = id,
                .shown_id = id,
                .state = nodes.empty() ? live::JobState::pending : live::JobState::running,
                .partitions = {partition},
                .nodes = nodes,
                .time_limit = unlimited});
  }

  void run_until(const std::string& partition, std::uint64_t end_time) {
    LiveJob& job = submit(partition, "n1");
    job.time_limit = 60;
    job.end_time = end_time;
  }

  Hazards hazards(const std::string& before, const std::string& after) {
    const Cluster from = test::cluster_of(before, release);
    const Cluster to = test::cluster_of(after, release);
    changes = diff::compare(from, to);
    Hazards found = hazards_of(changes, from, to);
    add_live_hazards(found, live, to);
    add_hidden_partitions(found, live, {});
    return found;
  }

  // Whenever the plan names a job, diff must have warned.
  std::vector<std::string> ended(const std::string& before, const std::string& after) {
    std::vector<std::string> ids;
    for (const JobRisk& risk : jobs_at_risk(hazards(before, after), live)) ids.push_back(risk.job.id);
    EXPECT_TRUE(ids.empty() || std::ranges::any_of(changes, &diff::Change::may_lose_jobs)) << after;
    return ids;
  }

  std::vector<std::string> deleted(const std::string& before, const std::string& after) {
    std::vector<std::string> names;
    const Hazards found = hazards(before, after);
    for (const ReservationRisk& risk : reservations_at_risk(found, live)) names.push_back(risk.name);
    EXPECT_TRUE(names.empty() || found.threatens_reservations());
    return names;
  }

  std::vector<std::string> stranded(const std::string& before, const std::string& after) const {
    std::vector<std::string> ids;
    for (const JobRisk& risk :
         stranded_jobs(test::cluster_of(before, release), test::cluster_of(after, release), live))
      ids.push_back(risk.job.id);
    return ids;
  }

  Release release = Release::v24_11;
  Snapshot live;
  std::vector<diff::Change> changes;
};

TEST_F(Harm, ARunningJobFailsForANodeThatItOnlyNamedButNotForOneThatItExcludes) {
  submit("a", "n1").required_nodes = "n[1-2]";
  submit("a", "n1").excluded_nodes = "n2";
  submit("a").excluded_nodes = "n2";
  for (const Release each : all_releases) {
    release = each;
    EXPECT_THAT(ended(two_queues, replaced(two_queues, "n[1-2]", "n1")), ElementsAre("1"));
  }
  EXPECT_TRUE(jobs_at_risk(hazards(two_queues, replaced(two_queues, "n[1-2]", "n1")), live)[0].can_drain);
}

TEST_F(Harm, ALowerOverTimeLimitEndsJobsWhoseTimeIsUpOrSoonWillBe) {
  run_until("a", now - 600);
  run_until("a", now + 60);
  run_until("a", now + 3600);
  run_until("b", now - 600);
  submit("a", "n1");
  submit("a").time_limit = 1;
  const std::string lenient = two_queues + "OverTimeLimit=UNLIMITED\n";
  EXPECT_THAT(ended(lenient, two_queues), ElementsAre("1", "2", "4"));
  EXPECT_THAT(ended(lenient, two_queues + "OverTimeLimit=5\n"), ElementsAre("1", "4"));
  EXPECT_THAT(ended(lenient, two_queues + "OverTimeLimit=20\n"), IsEmpty());
  EXPECT_TRUE(hazards(two_queues, lenient).empty());

  const auto b_with = [](const std::string& conf, const char* minutes) {
    return replaced(conf, "Name=b", std::string("Name=b OverTimeLimit=") + minutes);
  };
  EXPECT_THAT(ended(lenient, b_with(lenient, "0")), ElementsAre("4"));
  EXPECT_THAT(ended(b_with(two_queues, "30"), two_queues), ElementsAre("4"));
  EXPECT_THAT(ended(lenient, b_with(two_queues, "30")), ElementsAre("1", "2"));
  EXPECT_TRUE(hazards(two_queues, b_with(two_queues, "30")).empty());
}

TEST_F(Harm, TheFilesUndoAnOverTimeLimitThatScontrolRaised) {
  run_until("b", now - 600);
  live.settings.values["overtimelimit"] = "0 min";
  live.partitions = live::read_partitions("PartitionName=b OverTimeLimit=60 State=UP\n").value();
  EXPECT_EQ(jobs_at_risk(hazards(two_queues, two_queues), live).size(), 1U);
  const std::string keeping = two_queues + "ReconfigFlags=KeepPartInfo\n";
  EXPECT_TRUE(hazards(keeping, keeping).empty());
}

TEST_F(Harm, ALowerResvOverRunEndsJobsThatOutlastTheirReservation) {
  live.reservations = {{.name = "over", .end_time = now - 60},
                       {.name = "long", .end_time = now + 3600},
                       {.name = "flex", .flexible = true, .end_time = now - 60}};
  for (const char* name : {"over", "long", "flex", ""}) submit("a", "n1").reservation = name;
  EXPECT_THAT(ended(two_queues + "ResvOverRun=30\n", two_queues), ElementsAre("1"));
}

TEST_F(Harm, MaxJobCountDropsSavedJobsFrom2405) {
  submit("a", "n1");
  submit("a").shown_id = "2_[1-5%2]";
  submit("a").state = live::JobState::ended;
  submit("a", "n2");
  const auto with_count = [](int count) {
    return two_queues + "MaxJobCount=" + std::to_string(count) + "\n";
  };
  EXPECT_THAT(ended(two_queues, with_count(8)), ElementsAre("1", "2", "4"));
  EXPECT_THAT(ended(two_queues, with_count(9)), IsEmpty());
  release = Release::v25_05;
  EXPECT_THAT(ended(two_queues, with_count(8)), IsEmpty());
  live.jobs[1].shown_id = "2_[1,3,5,...]";
  EXPECT_THAT(ended(two_queues, with_count(900)), ElementsAre("1", "2", "4"));
  release = Release::v23_11;
  EXPECT_TRUE(hazards(two_queues, with_count(2)).empty());
}

TEST_F(Harm, DynamicNodesNeedRoomUnderMaxNodeCount) {
  live.nodes["d1"] = {.name = "d1", .state = {.dynamic = true}};
  submit("a", "d1");
  submit("a", "n1");
  const std::string roomy = two_queues + "MaxNodeCount=4\n";
  EXPECT_THAT(ended(roomy, two_queues), ElementsAre("1"));
  EXPECT_THAT(ended(roomy, two_queues + "MaxNodeCount=2\n"), ElementsAre("1"));
  EXPECT_THAT(ended(roomy, two_queues + "MaxNodeCount=3\n"), IsEmpty());
  EXPECT_THAT(hazards(roomy, replaced(roomy, "n[1-2]", "n[1-4]")).removed_nodes, ElementsAre("d1"));
}

TEST_F(Harm, NewPreemptionEndsJobsOnlyWhereAJobWaitsToTakeTheirPlace) {
  const std::string tiers = replaced(two_queues, "Name=b", "Name=b PriorityTier=2");
  const std::string plugin = "PreemptType=preempt/partition_prio\n";
  const std::string cancel = plugin + "PreemptMode=CANCEL\n";
  submit("a", "n1");
  submit("b", "n2");
  submit("b").reason = "Dependency";
  EXPECT_THAT(ended(tiers, tiers + cancel), IsEmpty());
  submit("b").reason = "Resources";
  EXPECT_THAT(ended(tiers, tiers + cancel), ElementsAre("1"));
  EXPECT_THAT(ended(two_queues + cancel, tiers + cancel), ElementsAre("1"));
  EXPECT_THAT(ended(replaced(tiers, "Tier=2 Nodes=ALL", "Tier=2") + cancel, tiers + cancel),
              ElementsAre("1"));
  EXPECT_TRUE(hazards(tiers, tiers + plugin + "PreemptMode=SUSPEND,GANG\n").empty());
  EXPECT_TRUE(hazards(tiers + cancel, replaced(tiers, "Tier=2", "Tier=3") + cancel).empty());

  const std::string by_qos = two_queues + "PreemptType=preempt/qos\nPreemptMode=REQUEUE\n";
  EXPECT_THAT(ended(two_queues, by_qos), IsEmpty());
  live.jobs[1].qos = "low";
  EXPECT_THAT(ended(two_queues, by_qos), ElementsAre("2"));
}

TEST_F(Harm, WhatOnlySlurmdDoesSparesPendingJobs) {
  submit("a", "n1");
  submit("a");
  for (const char* line :
       {"SlurmdPort=7000\n", "SlurmdSpoolDir=/srv\n", "JobAcctGatherParams=OverMemoryKill\n"})
    EXPECT_THAT(ended(two_queues, two_queues + line), ElementsAre("1")) << line;
  EXPECT_TRUE(hazards(two_queues + "JobAcctGatherParams=OverMemoryKill\n", two_queues).empty());
  EXPECT_THAT(ended(two_queues, two_queues + "SlurmctldPort=7000\n"), ElementsAre("1", "2"));
}

TEST_F(Harm, OtherGpusEndNoJobOnANodeWhereNoneIsInUse) {
  const auto with = [](const char* hardware) {
    return "GresTypes=gpu\n" + replaced(two_queues, "CPUs=2", hardware);
  };
  const auto nodes = live::read_nodes(
      "NodeName=n1 GresUsed=gpu:a100:0(IDX:N/A),shard:0(0/4,0/4) State=MIXED\n"
      "NodeName=n2 GresUsed=gpu:a100:2(IDX:0,3),shard:0 State=MIXED\n");
  for (const LiveNode& node : nodes.value()) live.nodes[node.name] = node;
  submit("a", "n1");
  submit("a", "n2");
  EXPECT_THAT(ended(with("CPUs=2 Gres=gpu:4"), with("CPUs=2 Gres=gpu:3")), ElementsAre("2"));
  EXPECT_THAT(ended(with("CPUs=2 Gres=gpu:4"), with("CPUs=1 Gres=gpu:3")), ElementsAre("1", "2"));
}

TEST_F(Harm, AJobOutlivesOneOfItsPartitionsFrom2511) {
  submit("a", "n1");
  submit("b", "n1");
  submit("b").partitions.emplace_back("a");
  submit("b");
  const std::string one_queue = replaced(two_queues, "PartitionName=b Nodes=ALL\n", "");
  release = Release::v25_05;
  EXPECT_THAT(ended(two_queues, one_queue), ElementsAre("1", "2", "3", "4"));
  release = Release::v25_11;
  EXPECT_THAT(ended(two_queues, one_queue), ElementsAre("2", "4"));
}

TEST_F(Harm, KeepPartInfoKeepsAPartitionMadeWithScontrol) {
  live.partitions = {{.name = "adhoc"}};
  const std::string keeping = two_queues + "ReconfigFlags=KeepPartInfo\n";
  EXPECT_TRUE(hazards(keeping, keeping).empty());
  release = Release::v23_02;
  EXPECT_THAT(hazards(keeping, keeping).removed_partitions, ElementsAre("adhoc"));
}

TEST_F(Harm, AReservationGoesWithTheLicensesThatItHolds) {
  live.reservations = {{.name = "three", .licenses = "db@server:9,x:3"}, {.name = "one", .licenses = "x,y"}};
  submit("a", "n1").licenses = "x:4";
  const std::string licensed = two_queues + "Licenses=x:4,y\n";
  EXPECT_THAT(deleted(licensed, two_queues + "Licenses=x:3,y\n"), IsEmpty());
  EXPECT_THAT(deleted(licensed, two_queues + "Licenses=x:2,y:5\n"), ElementsAre("three"));
  EXPECT_THAT(changes.at(0).why, HasSubstr("reservation"));
  EXPECT_THAT(deleted(licensed, two_queues + "Licenses=x:9\n"), ElementsAre("one"));
  EXPECT_THAT(deleted(licensed, two_queues), ElementsAre("three", "one"));
  EXPECT_THAT(changes.at(0).why, HasSubstr("reservation"));
  EXPECT_THAT(ended(licensed, two_queues), IsEmpty());
}

TEST_F(Harm, AReservationGoesWithTheLastOfItsAllowedPartitions) {
  release = Release::v25_11;
  live.reservations = {{.name = "only", .allowed_partitions = {"b"}},
                       {.name = "first", .allowed_partitions = {"b", "a"}},
                       {.name = "last", .allowed_partitions = {"a", "b"}},
                       {.name = "not", .allowed_partitions = {"-b"}}};
  EXPECT_THAT(deleted(two_queues, replaced(two_queues, "PartitionName=b Nodes=ALL\n", "")),
              ElementsAre("only", "last", "not"));
}

TEST_F(Harm, AReservationOfCoresGoesWithAnyOfThem) {
  live.reservations =
      live::read_reservations(
          "ReservationName=cores Nodes=n[1-2] Flags=SPEC_NODES   NodeName=n1 CoreIDs=1 TRES=cpu=2\n"
          "ReservationName=all Nodes=n[1-2] Flags=ALL_NODES TRES=cpu=4\n")
          .value();
  EXPECT_THAT(deleted(two_queues, replaced(two_queues, "CPUs=2", "CPUs=1")), ElementsAre("cores"));
  EXPECT_THAT(deleted(two_queues, replaced(two_queues, "CPUs=2", "CPUs=4")), IsEmpty());
  const auto risks = reservations_at_risk(hazards(two_queues, replaced(two_queues, "n[1-2]", "n1")), live);
  EXPECT_THAT(risks, ElementsAre(testing::FieldsAre("cores", "would be deleted with n2")));
}

TEST_F(Harm, ALowerMaxTimeStrandsNoJobThatGaveNoTime) {
  submit("a").time_limit = 120;
  submit("a").time_limit = 90;
  submit("a").time_limit = 60;
  const auto with = [](const char* limits) { return replaced(two_queues, "Default=YES", limits); };
  EXPECT_THAT(stranded(with("MaxTime=120"), with("MaxTime=60")), ElementsAre("2"));
  // A DefaultTime is written into the job when it is submitted.
  EXPECT_THAT(stranded(with("MaxTime=120 DefaultTime=10"), with("MaxTime=60 DefaultTime=10")),
              ElementsAre("1", "2"));
}

TEST_F(Harm, NoJobIsStrandedByWhatSlurmDropsFromItsRequest) {
  release = Release::v25_11;
  submit("a").excluded_nodes = "n2";
  submit("b").partitions.emplace_back("a");
  submit("a").request.memory = 800;
  submit("a").request.memory = 700;
  const std::string smaller =
      "DefMemPerNode=400\nNodeName=n1 CPUs=2 RealMemory=500\nPartitionName=a Nodes=ALL\n";
  EXPECT_THAT(stranded(two_queues + "DefMemPerNode=800\n", smaller), ElementsAre("4"));
}

TEST_F(Harm, FewerLicensesStrandTheJobsThatAskForMore) {
  for (const char* licenses : {"x:4", "x:2,db@server", "y"}) submit("a").licenses = licenses;
  const std::string before = two_queues + "Licenses=x:4,y\n";
  EXPECT_THAT(stranded(before, two_queues + "Licenses=x:2\n"), ElementsAre("1"));
  release = Release::v26_05;
  EXPECT_THAT(stranded(before, two_queues + "Licenses=x:2\n"), ElementsAre("1", "3"));
}

}  // namespace
}  // namespace confc::rollout
