#include "scheduler/simulate/place.h"

#include <gmock/gmock.h>

#include "tests/scheduler/desk.h"
#include "tests/scheduler/simulated.h"

namespace confc {
namespace {

using test::Desk;

std::string four_nodes(const std::string& parameters, const std::string& partition = "",
                       const std::string& more = "") {
  return "SelectType=select/cons_tres\nSelectTypeParameters=" + parameters +
         "\nNodeName=n[1-4] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=16000\n"
         "PartitionName=a Nodes=ALL Default=YES " +
         partition + "\n" + more;
}

const std::string gpu_node =
    "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu,shard\n"
    "NodeName=g1 Sockets=2 CoresPerSocket=4 Gres=gpu:v100:2,shard:8\nPartitionName=a Nodes=ALL Default=YES\n"
    "--- gres.conf\nName=gpu Type=v100 File=/dev/nvidia0 Cores=0-3\nName=gpu Type=v100 File=/dev/nvidia1 "
    "Cores=4-7\n"
    "Name=shard Count=8\n";

constexpr std::string_view no_such_nodes = "Requested node configuration is not available";

TEST(Place, ChargesWholeCoresAndTheirMemory) {
  Desk desk(four_nodes("CR_Core_Memory", "DefMemPerCPU=1000"));
  EXPECT_EQ(desk.submit("-n 1"), "n1:0-1:2000");
  EXPECT_EQ(desk.submit("-n 1 --hint=nomultithread"), "n1:2-3:1000");
}

TEST(Place, CyclesOverSocketsUnlessToldToPack) {
  EXPECT_EQ(Desk(four_nodes("CR_Core")).submit("-n 4"), "n1:0-1,4-5");
  EXPECT_EQ(Desk(four_nodes("CR_Core")).submit("-n 4 -m block:block"), "n1:0-3");
  EXPECT_EQ(Desk(four_nodes("CR_Socket")).submit("-n 1"), "n1:0-3");
}

TEST(Place, TakesAllMemoryWithoutADefault) {
  Desk desk(four_nodes("CR_Core_Memory"));
  EXPECT_EQ(desk.submit("-n 1"), "n1:0-1:16000");
  EXPECT_EQ(desk.submit("-n 1"), "n2:0-1:16000");
}

TEST(Place, OneNodeJobsTakeTheTightestNodeOrTheFirstByRelease) {
  for (const auto& [release, expected] :
       {std::pair(Release::v24_11, "n3:2-3"), {Release::v26_05, "n1:0-1"}}) {
    Desk desk(four_nodes("CR_Core"), release);
    desk.submit("-w n3");
    EXPECT_EQ(desk.submit("-n 1"), expected);
  }
}

TEST(Place, LinearGivesWholeNodes) {
  Desk desk("SelectType=select/linear\nNodeName=n[1-2] CPUs=4\nPartitionName=a Nodes=ALL Default=YES\n");
  EXPECT_EQ(desk.submit("-n 1"), "n1:0-3");
  EXPECT_EQ(desk.submit("-n 1"), "n2:0-3");
  EXPECT_EQ(desk.submit("-n 1"), "Resources");
}

TEST(Place, SharesCoresOnlyBetweenWillingJobsAndUpToTheCount) {
  Desk desk(four_nodes("CR_Core", "OverSubscribe=YES:2"));
  desk.submit("-w n1 -N 1 -n 8");
  EXPECT_EQ(desk.submit("-w n1 -N 1 -s"), "Resources");
  EXPECT_EQ(desk.submit("-w n2 -N 1 -n 8 -s"), "n2:0-7");
  EXPECT_EQ(desk.submit("-w n2 -N 1 -n 8 -s"), "n2:0-7");
  EXPECT_EQ(desk.submit("-w n2 -N 1 -n 8 -s"), "Resources");
}

TEST(Place, PutsCoresBesideTheGpuAndKeepsShardsOffIt) {
  Desk desk(gpu_node);
  EXPECT_EQ(desk.submit("--gres=gpu:1 -c 2"), "g1:0-1:gpu:v100:1(IDX:0)");
  const Placement shards = desk.placement("--gres=shard:3");
  EXPECT_EQ(shards.allocation.nodes.at(0).gres.at(0).devices.ranges(), "1");
  EXPECT_EQ(desk.submit("--gres=gpu:1"), "Resources");
}

TEST(Place, ACountedResourceLeavesTheGpuItsCores) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nGresTypes=gpu,scratch\n"
      "NodeName=a1 Sockets=2 CoresPerSocket=6 Gres=gpu:4,scratch:100\n"
      "PartitionName=a Nodes=ALL Default=YES\n--- gres.conf\nName=gpu File=/dev/nvidia[0-3]\n",
      Release::v26_05);
  EXPECT_THAT(desk.submit("-n 1 --gres=gpu:1,scratch:30 --cpus-per-gpu=2"), testing::StartsWith("a1:0,6:"));
  EXPECT_THAT(desk.submit("-n 1 --gres=scratch:30,gpu:1 --cpus-per-gpu=2"), testing::StartsWith("a1:1,7:"));
  EXPECT_THAT(desk.submit("-n 1 --gres=gpu:2,scratch:30 --cpus-per-gpu=3"),
              testing::StartsWith("a1:2-4,8-10:"));
}

TEST(Place, ReadsConstraints) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=a1 Features=amd,ib\n"
      "NodeName=b[1-3] Features=intel\nPartitionName=a Nodes=ALL Default=YES\n");
  EXPECT_EQ(desk.submit("-N 2 -C '[amd|intel]'"), "b1:0 b2:0");
  EXPECT_EQ(desk.submit("-C 'intel&ib'"), no_such_nodes);
  for (const char* bad :
       {"-C arm", "-C 'amd&'", "-C '(amd'", "-C '[amd&ib]'", "-C 'amd*0'", "-C '((amd))'"}) {
    EXPECT_EQ(desk.submit(bad), "Invalid feature specification") << bad;
  }
  EXPECT_EQ(desk.submit("-N 2 -C '[amd*1&intel*1]'"), "a1:0 b3:0");
}

TEST(Place, TheFirstCountOfAConstraintThatFailsGivesTheReason) {
  for (const auto& [job, reason] : {std::pair{"-N 2 -n 13 -C '[amd*1&intel*1]'", "Resources"},
                                    {"-N 2 -C '[intel*1&amd*1]'", "ReqNodeNotAvail"}}) {
    Desk desk(
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n[1-2] CPUs=8 Features=intel\n"
        "NodeName=a[1-3] CPUs=24 Weight=10 Features=amd\nPartitionName=p0 Nodes=n[1-2]\n"
        "PartitionName=all Nodes=ALL Default=YES\n",
        Release::v24_11);
    desk.submit("-p p0 -n 3");
    desk.submit("-p p0 -n 16");
    EXPECT_EQ(desk.submit(job), reason);
  }
}

TEST(Place, TriesAJobTwiceWhereAnAlternateLeadsToItsOtherPartition) {
  for (const auto& [partitions, reason] : {std::pair{"-p a,b", "Priority"}, {"-p a,a", "Resources"}}) {
    Desk desk(
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=n[1-2] CPUs=8\n"
        "PartitionName=a Nodes=ALL Default=YES\nPartitionName=b Nodes=ALL State=DRAIN Alternate=a\n");
    EXPECT_EQ(desk.submit(std::string(partitions) + " -n 12"), "n1:0-7 n2:0-3");
    EXPECT_EQ(desk.submit(std::string(partitions) + " -n 8"), reason);
  }
}

TEST(Place, ANodeThatAnotherJobKeepsComesBeforeMissingLicenses) {
  for (const auto& [release, reason] :
       {std::pair{Release::v22_05, "Licenses"}, {Release::v24_11, "ReqNodeNotAvail"}}) {
    Desk desk(
        "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nLicenses=solver:3\nNodeName=n[1-3] "
        "CPUs=8\n"
        "PartitionName=a Nodes=ALL Default=YES\n",
        release);
    desk.submit("-n 8 -w n1 -L solver:2");
    desk.submit("-w n1");
    EXPECT_EQ(desk.submit("-w n1 -L solver:2"), reason);
  }
}

TEST(Place, AJobJoinsTheLayerThatWasFullestAtTheLastSearchThroughThem) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=g[1-4] CPUs=8\n"
      "PartitionName=p Nodes=ALL OverSubscribe=FORCE Default=YES\n");
  for (const char* job : {"-N 4", "--exclusive", "--exclusive", "-w g3"}) desk.submit(job);
  EXPECT_EQ(desk.submit("--exclusive"), "g4:0-7");
}

TEST(Place, PrefersNodesThatAreOnAndThenLightOnes) {
  Desk desk(
      "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\nNodeName=a1 State=CLOUD\nNodeName=b1 "
      "Weight=9\n"
      "NodeName=c1 Weight=5\nNodeName=d1 State=DOWN\nPartitionName=a Nodes=ALL Default=YES\n");
  EXPECT_EQ(desk.submit("-w d1"), "ReqNodeNotAvail");
  for (const char* node : {"c1:0", "b1:0", "a1:0"}) EXPECT_EQ(desk.submit("-n 1"), node);
}

TEST(Place, KeepsAJobBelowOneSwitch) {
  Desk desk(four_nodes("CR_Core", "",
                       "TopologyPlugin=topology/tree\n--- topology.conf\nSwitchName=s1 Nodes=n1\n"
                       "SwitchName=s2 Nodes=n[2-4]\nSwitchName=top Switches=s[1-2]\n"));
  EXPECT_EQ(desk.submit("-N 2"), "n2:0-1 n3:0-1");
}

TEST(Place, QueuesOrRefusesJobsOverALimit) {
  const std::string limits = "MaxTime=60 MaxNodes=2";
  Desk lax(four_nodes("CR_Core", limits));
  EXPECT_EQ(lax.submit("-t 61"), "PartitionTimeLimit");
  EXPECT_EQ(lax.submit("-N 3"), "PartitionNodeLimit");
  EXPECT_EQ(lax.submit("-t 60"), "n1:0-1");
  Desk strict(four_nodes("CR_Core", limits, "EnforcePartLimits=ALL\n"));
  EXPECT_EQ(strict.submit("-N 3"), "Node count specification invalid");
  EXPECT_EQ(Desk(four_nodes("CR_Core"), Release::v22_05).submit("-n 33"), "PartitionConfig");
  EXPECT_EQ(Desk(four_nodes("CR_Core"), Release::v24_11).submit("-n 33"), no_such_nodes);
}

TEST(Place, OnePartitionWithSuitableNodesIsEnoughEvenUnderEnforcePartLimits) {
  Desk desk(four_nodes("CR_Core", "",
                       "EnforcePartLimits=ALL\nNodeName=s1 CPUs=1\nPartitionName=small Nodes=s1\n"
                       "PartitionName=large Nodes=n1\n"));
  EXPECT_EQ(desk.submit("-p small,large -x s1"), "n1:0-1");
}

TEST(Place, AWaitingJobHoldsBackItsTierButNotAHigherOne) {
  Desk desk(four_nodes("CR_Core", "", "PartitionName=urgent Nodes=ALL PriorityTier=2\n"));
  desk.submit("-n 1");
  EXPECT_EQ(desk.submit("-N 4 --exclusive"), "Resources");
  EXPECT_EQ(desk.submit("-n 1"), "Priority");
  EXPECT_EQ(desk.submit("-n 1 -p urgent"), "n1:2-3");
}

TEST(Place, AJobThatStartsInItsSecondPartitionHoldsNothingBack) {
  Desk desk(four_nodes("CR_Core", "", "PartitionName=small Nodes=n1 PriorityTier=2\n"));
  desk.submit("-p small");
  EXPECT_EQ(desk.submit("-p small,a --exclusive"), "n2:0-7");
  EXPECT_EQ(desk.submit("-p small"), "n1:2-3");
}

// slurmctld 22.05 and 24.11 gave these answers.
TEST(Place, AndSimulateOrderAndHoldJobsAsSlurmDoes) {
  const std::string conf =
      "PriorityType=priority/multifactor\nPriorityWeightPartition=1000\nSchedulerType=sched/builtin\n"
      "NodeName=n[1-2] CPUs=2\nPartitionName=low Nodes=ALL Default=YES PriorityJobFactor=1 MaxTime=60\n"
      "PartitionName=high Nodes=ALL PriorityJobFactor=100\n";
  const std::vector<std::string> jobs{"-n1",     "-N2 --exclusive",      "-n1 -p high", "-H -d afterok:1",
                                      "-H -c 3", "-t 90 --begin=now+600"};
  Desk desk("SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n" + conf);
  std::vector<std::string> placed;
  for (const std::string& job : jobs) placed.push_back(desk.submit(job));
  EXPECT_THAT(placed,
              testing::ElementsAre("n1:0", "Resources", "n1:1", "JobHeldUser", "JobHeldUser", "BeginTime"));
  EXPECT_THAT(scheduling::Simulated(conf, join(jobs, "\n"), {.until = 0}).fates(),
              testing::ElementsAre("running 0- n1", "pending Resources", "running 0- n1",
                                   "pending JobHeldUser", "pending JobHeldUser", "pending BeginTime"));
  EXPECT_EQ(scheduling::Simulated(conf, jobs.back(), {.until = 700}).fates()[0],
            "pending PartitionTimeLimit");
}

TEST(Place, ASingletonWaitsOnlyForItsOwnUsersJobs) {
  Desk desk(four_nodes("CR_Core"));
  desk.submit("-J build --uid=ann");
  EXPECT_EQ(desk.submit("-J build --uid=bob -d singleton"), "n1:2-3");
  EXPECT_EQ(desk.submit("-J build --uid=ann -d singleton"), "Dependency");
}

TEST(Place, GoesBeyondTheQueueDepth) {
  Desk desk(four_nodes("CR_Core", "", "Licenses=solver\nSchedulerParameters=default_queue_depth=2\n"));
  for (int job = 0; job < 5; ++job) desk.submit("-L solver");
  EXPECT_EQ(desk.submit("-n 1"), "n1:2-3");
}

TEST(Place, StartsTheTasksOfAnArrayThatFit) {
  Desk desk(four_nodes("CR_Core"));
  EXPECT_EQ(desk.submit("--array=1-9%2 --exclusive"), "JobArrayTaskLimit");
  const Placement rest = desk.placement("--array=1-1000 --exclusive");
  EXPECT_EQ(desk.text(rest), "Resources");
  EXPECT_EQ(rest.first_task, 2U);
  EXPECT_EQ(rest.task_count, 998U);
}

TEST(Place, WaitsForLicensesAndDependencies) {
  Desk desk(four_nodes("CR_Core", "", "Licenses=solver:3\n"));
  EXPECT_EQ(desk.submit("-L solver:2"), "n1:0-1");
  EXPECT_EQ(desk.submit("-L solver:2"), "Licenses");
  EXPECT_EQ(desk.submit("-L solver:4"), "Invalid license specification");
  EXPECT_EQ(desk.submit("-d afterok:1"), "Dependency");
  EXPECT_EQ(desk.submit("-d after:1"), "n1:2-3");
  EXPECT_EQ(desk.submit("-d after:99"), "Job dependency problem");
}

TEST(Place, NeverStartsHugeCounts) {
  for (const Release release : {Release::v22_05, Release::v24_11, Release::v26_05}) {
    Desk desk(gpu_node, release);
    EXPECT_EQ(desk.submit("--array=0-4000000"), "Invalid job array specification");
    for (const char* huge :
         {"-n 2000000000", "-N 2000000000", "-N 1 -n 1000000 -c 2000", "--mem=9000T", "--gpus=4000000000",
          "-n 2000000000 --gpus-per-task=9000000000", "--mem-per-cpu=9000T -c 60000"}) {
      EXPECT_NE(desk.placement(huge).state, PlacementState::running) << huge;
    }
  }
}

TEST(Scheduler, ASuspendedJobKeepsItsMemoryButNotItsCores) {
  Desk desk(four_nodes("CR_Core_Memory"));
  const Allocation first = desk.scheduler.select(desk.admit("-w n1 -N 1 -n 8 --mem=10000")).value();
  desk.scheduler.commit(first);
  const PartitionCandidate small = desk.admit("-w n1 --mem=1000");
  EXPECT_FALSE(desk.scheduler.select(small));
  EXPECT_TRUE(desk.scheduler.select_on_idle(small));
  desk.scheduler.suspend(first);
  EXPECT_FALSE(desk.scheduler.select(desk.admit("-w n1 --mem=7000")));
  EXPECT_TRUE(desk.scheduler.can_resume(first));
  desk.scheduler.commit(desk.scheduler.select(small).value());
  EXPECT_FALSE(desk.scheduler.can_resume(first));
}

}  // namespace
}  // namespace confc
