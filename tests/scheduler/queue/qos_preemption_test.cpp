#include <gmock/gmock.h>

#include "tests/scheduler/policy_desk.h"
#include "tests/scheduler/simulated.h"

namespace confc::scheduling {
namespace {

using testing::ElementsAre;

std::vector<std::string> fates(const std::string& mode, const std::string& normal, const std::string& high,
                               const std::string& second = "-q high") {
  const test::Campus campus{
      .settings = "PreemptType=preempt/qos\nPreemptMode=" + mode, .normal = normal, .high = high};
  return Simulated(
             campus.files(),
             "runs=500 --uid=ann -N4 --ntasks-per-node=8 --nice=5\nat=10 runs=20 --uid=bob " + second + "\n")
      .fates();
}

TEST(QosPreemption, FollowsTheVictimsMode) {
  EXPECT_THAT(fates("CANCEL", "", "Preempt=normal"),
              ElementsAre("preempted 0-10 n[1-4]", "completed 10-30 n1"));
  EXPECT_THAT(fates("CANCEL", "PreemptMode=requeue", "Preempt=normal"),
              ElementsAre("completed 131-631 n[1-4]", "completed 10-30 n1"));
  EXPECT_THAT(fates("SUSPEND,GANG", "", "Preempt=normal"),
              ElementsAre("completed 0-520 n[1-4]", "completed 10-30 n1"));
}

TEST(QosPreemption, NeedsTheVictimToBeNamed) {
  EXPECT_THAT(fates("CANCEL", "Preempt=high", "Priority=9"),
              ElementsAre("completed 0-500 n[1-4]", "completed 500-520 n1"));
}

TEST(QosPreemption, WaitsForGraceAndExemptTime) {
  EXPECT_THAT(fates("CANCEL", "GraceTime=30", "Preempt=normal"),
              ElementsAre("preempted 0-40 n[1-4]", "completed 40-60 n1"));
  EXPECT_THAT(fates("CANCEL", "PreemptExemptTime=00:02:00", "Preempt=normal"),
              ElementsAre("preempted 0-120 n[1-4]", "completed 120-140 n1"));
}

TEST(QosPreemption, IsNotForAJobThatALimitHolds) {
  EXPECT_THAT(fates("CANCEL", "", "Preempt=normal:MaxTRESPerNode=cpu=1", "-q high -c2"),
              ElementsAre("completed 0-500 n[1-4]", "pending QOSMaxCpuPerNode"));
}

TEST(QosPreemption, OfSeveralQosTheLastPutsAJobAhead) {
  const test::Campus campus{.settings = "PreemptType=preempt/qos\nPreemptMode=CANCEL",
                            .high = "Preempt=normal"};
  const auto reasons = [&](const std::string& qos) {
    const std::string whole = "--uid=ann -p gpu --exclusive --qos=";
    return campus.place({whole + "high", whole + "normal", whole + qos});
  };
  EXPECT_THAT(reasons("normal,high"), ElementsAre("g1", "Priority", "Priority"));
  EXPECT_THAT(reasons("high,normal"), ElementsAre("g1", "Resources", "Priority"));
}

TEST(QosPreemption, WithinOneQosGoesByPriority) {
  const std::string mode = "CANCEL\nPriorityWeightQOS=100";
  EXPECT_EQ(fates(mode, "Priority=1:PreemptMode=within", "", "-n1")[0], "preempted 0-10 n[1-4]");
  EXPECT_EQ(fates(mode, "Priority=1:PreemptMode=within", "", "--nice=5")[0], "completed 0-500 n[1-4]");
}

}  // namespace
}  // namespace confc::scheduling
