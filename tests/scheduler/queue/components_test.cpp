#include <gmock/gmock.h>

#include "tests/scheduler/policy_desk.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using test::Campus;
using testing::ElementsAre;

TEST(Components, StartTogetherOnNodesOfTheirOwn) {
  EXPECT_THAT(Campus{}.place({"-n1 : -n1 : -p gpu -G1"}), ElementsAre("n1", "n2", "g1"));
  EXPECT_THAT(Campus{}.place({"-p gpu -G4", "-n1 : -p gpu -G1", "-n1"}),
              ElementsAre("g1", "Resources", "Resources", "Priority"));
}

TEST(Components, AreRejectedTogether) {
  EXPECT_THAT(Campus{}.place({"-n1 : -p nowhere"}),
              ElementsAre("rejected: Invalid partition name specified"));
  EXPECT_THAT(Campus{.settings = "SchedulerType=sched/builtin"}.place({"-n1 : -n1"}),
              ElementsAre("rejected: Requested operation not supported on this system"));
}

TEST(Components, CountTogetherAgainstLimits) {
  EXPECT_THAT(Campus{.science = "GrpTRES=cpu=3"}.place({"--uid=ann -n2 : -n2", "--uid=ann -n3"}),
              ElementsAre("AssocGrpCpuLimit", "AssocGrpCpuLimit", "n1"));
  EXPECT_THAT(Campus{.science = "MaxSubmitJobs=1"}.place({"--uid=ann : -n2", "--uid=ann"}),
              ElementsAre("rejected: AssocMaxSubmitJobLimit", "n1"));
}

TEST(Components, WaitForTheLastAndFreeEveryNode) {
  const Simulated run(Campus{}.files(),
                      "runs=50 -p gpu -G4\nruns=10 -N4 : -p gpu -G1\nruns=5 -p gpu -G4 -d afterok:2\n");
  EXPECT_THAT(run.fates(), ElementsAre("completed 0-50 g1", "completed 50-60 n[1-4]", "completed 60-65 g1",
                                       "completed 50-60 g1"));
}

TEST(Switches, AreGivenUpAfterTheirWait) {
  const Simulated run("TopologyPlugin=topology/tree\n" + plain_nodes(4) +
                          "--- topology.conf\nSwitchName=a Nodes=n[1-2]\nSwitchName=b "
                          "Nodes=n[3-4]\nSwitchName=top Switches=a,b\n",
                      "runs=900 -w n1\nruns=900 -w n3\nruns=5 -N2 --switches=1@2\n");
  EXPECT_THAT(run.starts(), ElementsAre(0, 0, 120));
}

}  // namespace
}  // namespace confc::scheduling
