#include <gmock/gmock.h>

#include "scheduler/explain/unseen.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view gap_jobs =
    "runs=600 -N2 -t 10\n"
    "runs=60 -N3 -t 10\n"
    "at=1 runs=60 -N1 -t 20\n"
    "at=2 runs=60 -N1 -t 5\n";

std::vector<SimTime> gap_starts(const std::string& settings) {
  return Simulated(settings + "\n" + plain_nodes(3), gap_jobs).starts();
}

TEST(SimulatedQueue, FifoLetsNoJobPass) {
  EXPECT_THAT(gap_starts("SchedulerType=sched/builtin"), ElementsAre(0, 600, 660, 660));
}

TEST(SimulatedQueue, BackfillStartsAtItsIntervalWhatEndsInTime) {
  EXPECT_THAT(gap_starts(""), ElementsAre(0, 600, 660, 30));
  EXPECT_THAT(gap_starts("SchedulerParameters=bf_interval=7"), ElementsAre(0, 600, 660, 7));
}

TEST(SimulatedQueue, BackfillKeepsItsLimits) {
  EXPECT_THAT(gap_starts("SchedulerParameters=bf_window=5"), ElementsAre(0, 600, 30, 90));
  EXPECT_THAT(gap_starts("SchedulerParameters=bf_max_job_test=2"), ElementsAre(0, 600, 660, 660));
  EXPECT_THAT(gap_starts("SchedulerParameters=bf_resolution=3600"), ElementsAre(0, 600, 660, 660));
  EXPECT_THAT(gap_starts("SchedulerParameters=bf_interval=-1"), ElementsAre(0, 600, 660, 660));
}

TEST(SimulatedQueue, BackfillProtectsEveryReservation) {
  const Simulated run(plain_nodes(4),
                      "runs=600 -N3 -t 10\nruns=600 -N2 -x n4 -t 10\nruns=60 -N4 -t 10\n"
                      "runs=60 -N1 -t 30\nruns=60 -N1 -t 15\n");
  EXPECT_THAT(run.starts(), ElementsAre(0, 600, 1200, 1260, 0));
}

TEST(SimulatedQueue, BackfillReservesFromWhenEnoughCoresAreFree) {
  const Simulated run("NodeName=n1 CPUs=4\nPartitionName=p Nodes=ALL Default=YES\n",
                      "runs=3600 -n2 -t 60\nruns=600 -n1 -t 10\nruns=60 -n2 -t 5\nruns=1800 -n1 -t 30\n");
  EXPECT_THAT(run.starts(), ElementsAre(0, 0, 600, 660));
}

TEST(SimulatedQueue, JobsEndByTheirLimitOrByCancelling) {
  constexpr std::string_view jobs = "runs=500 -t 1\nruns=500 cancel=70\nruns=5 cancel=65\n-t 2\n-N 1\n";
  EXPECT_THAT(Simulated(plain_nodes(1), jobs).fates(),
              ElementsAre("timeout 0-60 n1", "cancelled 60-70 n1", "cancelled", "completed 70-190 n1",
                          "running 190- n1"));
  EXPECT_THAT(Simulated("OverTimeLimit=2\n" + plain_nodes(1), "runs=500 -t 1").fates(),
              ElementsAre("timeout 0-180 n1"));
}

TEST(SimulatedQueue, JobsThatCanNeverRunHoldNoOneBack) {
  const Simulated run("NodeName=n1 CPUs=1\nPartitionName=p Nodes=ALL Default=YES MaxTime=10\n",
                      "-t 20\n-p nowhere\n-H\nruns=5 --begin=now+50\nruns=5\n");
  EXPECT_THAT(run.fates(),
              ElementsAre("pending PartitionTimeLimit", HasSubstr("rejected Invalid partition"),
                          HasSubstr("pending JobHeld"), "completed 50-55 n1", "completed 0-5 n1"));
}

TEST(SimulatedQueue, Dependencies) {
  const Simulated run(
      plain_nodes(9),
      "runs=90 -t 1\nruns=10 -a 1-2%1\nruns=1 -d afterok:1\nruns=1 -d afterany:1\nruns=1 -d afterok:2\n"
      "runs=1 -d afternotok:1\nruns=1 -d afterok:1?afterok:2\nruns=1 -d after:4\nruns=1 -d afterok:99\n");
  EXPECT_THAT(run.starts(), ElementsAre(0, 0, 10, never, 60, 20, 60, 20, 60, never));
  EXPECT_EQ(run.fates()[3], "pending DependencyNeverSatisfied");
  EXPECT_EQ(run.fates()[9], "rejected Job dependency problem");
  EXPECT_THAT(
      Simulated(plain_nodes(9), "runs=9 -J a\nruns=9 -J a -d singleton\nruns=9 -J b -d singleton").starts(),
      ElementsAre(0, 9, 0));
}

TEST(SimulatedQueue, TiersComeBeforePriority) {
  const std::string conf =
      "PriorityWeightPartition=1000\n" + plain_nodes(1) +
      "PartitionName=factor Nodes=ALL PriorityJobFactor=9\nPartitionName=tier Nodes=ALL PriorityTier=2\n";
  EXPECT_THAT(
      Simulated(conf, "runs=10\nruns=10 --nice\nruns=10\nruns=10 -p factor\nruns=10 -p tier\n").starts(),
      ElementsAre(0, 40, 30, 20, 10));
}

TEST(SimulatedQueue, AgeOvertakesSizeUntilItsMaximum) {
  const auto starts = [](const std::string& settings, int large_job_at) {
    return Simulated("SchedulerType=sched/builtin\nPriorityWeightAge=1000\nPriorityWeightJobSize=1000\n" +
                         settings + plain_nodes(2),
                     "runs=1000 -N2\nruns=10 -N1\nat=" + std::to_string(large_job_at) + " runs=10 -N2\n")
        .starts();
  };
  EXPECT_THAT(starts("PriorityMaxAge=20\n", 100), ElementsAre(0, 1010, 1000));
  EXPECT_THAT(starts("PriorityMaxAge=20\n", 700), ElementsAre(0, 1000, 1010));
  EXPECT_THAT(starts("PriorityMaxAge=1\n", 700), ElementsAre(0, 1010, 1000));
  EXPECT_THAT(starts("PriorityFavorSmall=YES\n", 100), ElementsAre(0, 1000, 1010));
}

TEST(SimulatedQueue, WarnsOfWhatIsNotModelled) {
  EXPECT_THAT(unmodelled_settings(test::cluster_of(plain_nodes(1))), testing::IsEmpty());
  EXPECT_THAT(unmodelled_settings(
                  test::cluster_of("PriorityWeightFairshare=5\nPreemptType=preempt/qos\n" + plain_nodes(1))),
              ElementsAre(HasSubstr("fair share"), HasSubstr("QOS")));
}

}  // namespace
}  // namespace confc::scheduling
