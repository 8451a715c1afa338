#include <gmock/gmock.h>

#include "scheduler/simulate/summary.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;

std::string cloud(const std::string& settings = "SuspendExcNodes=n1") {
  return "SuspendProgram=/s\nResumeProgram=/r\nSuspendTime=300\nSuspendTimeout=30\nResumeTimeout=600\n" +
         settings +
         "\nNodeName=n1 CPUs=1\nNodeName=n[2-4] CPUs=1 State=CLOUD\nPartitionName=p Nodes=ALL Default=YES\n";
}

std::vector<std::string> states_at(SimTime time, const std::string& conf, std::string_view jobs) {
  return Simulated(conf, jobs, {.until = time}).outcome.node_states;
}

TEST(SimulatedPower, NodesBootOnDemandAndGoDownWhenIdle) {
  constexpr std::string_view job = "at=10 runs=60 -N3";
  EXPECT_THAT(states_at(9, cloud(), job), ElementsAre("idle", "idle~", "idle~", "idle~"));
  EXPECT_THAT(states_at(129, cloud(), job), ElementsAre("alloc", "alloc#", "alloc#", "idle~"));
  EXPECT_THAT(states_at(130, cloud(), job), ElementsAre("alloc", "alloc", "alloc", "idle~"));
  EXPECT_THAT(states_at(489, cloud(), job), ElementsAre("idle", "idle", "idle", "idle~"));
  EXPECT_THAT(states_at(490, cloud(), job), ElementsAre("idle", "idle%", "idle%", "idle~"));
  EXPECT_THAT(states_at(520, cloud(), job), ElementsAre("idle", "idle~", "idle~", "idle~"));
  const Simulated run(cloud(), job);
  EXPECT_DOUBLE_EQ(summarise(run.cluster, run.workload, run.outcome).total.cloud_node_hours,
                   2 * 480 / 3600.0);
}

TEST(SimulatedPower, AWarmNodeNeedsNoBootAndOneGoingDownMustFinish) {
  EXPECT_THAT(
      Simulated(cloud(), "runs=60 -N4\nat=400 runs=60 -N4\nat=770 runs=1 -N4", {.boot_time = 100}).starts(),
      ElementsAre(100, 400, 890));
}

TEST(SimulatedPower, RatesSpreadTheChanges) {
  const std::string conf = cloud("SuspendExcNodes=n1\nResumeRate=2\nSuspendRate=1");
  EXPECT_THAT(states_at(1, conf, "runs=10 -N4"), ElementsAre("alloc", "alloc#", "alloc#", "alloc~"));
  EXPECT_THAT(Simulated(conf, "runs=10 -N4").starts(), ElementsAre(150));
  EXPECT_THAT(states_at(520, conf, "runs=10 -N4"), ElementsAre("idle", "idle~", "idle%", "idle"));
}

TEST(SimulatedPower, ExclusionsKeepNodesUp) {
  const auto at_last = [](const std::string& settings) {
    return states_at(9999, cloud(settings), "runs=10 -N4");
  };
  EXPECT_THAT(at_last(""), testing::Each("idle~"));
  EXPECT_THAT(at_last("SuspendExcParts=p"), testing::Each("idle"));
  EXPECT_THAT(at_last("SuspendExcNodes=n[2-4]:1,n1"), ElementsAre("idle", "idle", "idle~", "idle~"));
}

TEST(SimulatedPower, NodesOfACancelledJobFinishBootingAndGoDown) {
  EXPECT_THAT(states_at(50, cloud(), "cancel=5 -N2"), ElementsAre("idle", "idle#", "idle~", "idle~"));
  EXPECT_THAT(states_at(450, cloud(), "cancel=5 -N2"), ElementsAre("idle", "idle~", "idle~", "idle~"));
}

}  // namespace
}  // namespace confc::scheduling
