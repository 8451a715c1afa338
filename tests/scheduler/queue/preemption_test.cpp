#include <gmock/gmock.h>

#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;

std::string two_tiers(const std::string& mode, const std::string& low = "") {
  return "PreemptType=preempt/partition_prio\nPreemptMode=" + mode +
         "\nNodeName=n[1-3] CPUs=1\nPartitionName=low Nodes=ALL Default=YES " + low +
         "\nPartitionName=high Nodes=ALL PriorityTier=2\n";
}

constexpr std::string_view urgent_jobs = "runs=100 -N1\nruns=100 -N2\nat=10 runs=20 -p high -N2\n";

TEST(SimulatedPreemption, CancelsTheFewestJobs) {
  EXPECT_THAT(Simulated(two_tiers("CANCEL"), urgent_jobs).fates(),
              ElementsAre("completed 0-100 n1", "preempted 0-10 n[2-3]", "completed 10-30 n[2-3]"));
}

TEST(SimulatedPreemption, WaitsForTheGraceTime) {
  EXPECT_THAT(Simulated(two_tiers("CANCEL", "GraceTime=15"), urgent_jobs).fates(),
              ElementsAre("completed 0-100 n1", "preempted 0-25 n[2-3]", "completed 25-45 n[2-3]"));
}

TEST(SimulatedPreemption, ARequeuedJobStartsAfreshOnceItsCredentialExpires) {
  EXPECT_EQ(Simulated(two_tiers("REQUEUE"), urgent_jobs).fates()[1], "completed 131-231 n[1-2]");
  EXPECT_EQ(Simulated("JobRequeue=0\n" + two_tiers("REQUEUE"), urgent_jobs).fates()[1],
            "preempted 0-10 n[2-3]");
}

TEST(SimulatedPreemption, ASuspendedJobKeepsItsNodesAndItsTime) {
  constexpr std::string_view jobs = "runs=55 -N3 -t 1\nruns=5 -N1\nat=10 runs=20 -p high -N1\n";
  EXPECT_THAT(Simulated(two_tiers("SUSPEND,GANG"), jobs).fates(),
              ElementsAre("completed 0-75 n[1-3]", "completed 75-80 n1", "completed 10-30 n1"));
  EXPECT_EQ(Simulated(two_tiers("SUSPEND,GANG"), jobs, {.until = 15}).fates()[0], "suspended 0- n[1-3]");
}

TEST(SimulatedPreemption, SparesJobsWhenIdleNodesSufficeOrThePartitionForbidsIt) {
  EXPECT_THAT(Simulated(two_tiers("CANCEL"), "runs=100 -N1\nat=10 runs=20 -p high -N2\n").fates(),
              ElementsAre("completed 0-100 n1", "completed 10-30 n[2-3]"));
  EXPECT_THAT(Simulated(two_tiers("CANCEL", "PreemptMode=OFF"), urgent_jobs).starts(),
              ElementsAre(0, 0, 100));
}

}  // namespace
}  // namespace confc::scheduling
