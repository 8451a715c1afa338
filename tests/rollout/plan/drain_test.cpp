#include <gmock/gmock.h>

#include "rollout/plan/rebase.h"
#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

const std::string undrained = fleet_conf("n[1-3]", "MaxArraySize=9\n");
const std::string without_n3 = fleet_conf("n[1-2]", "MaxArraySize=9\n");

TEST(DrainPlan, SaysWhenTheLastJobMustEnd) {
  FakeFleet fleet(undrained);
  for (const std::uint64_t minutes : {30U, 200U}) {
    FakeJob& job = fleet.submit("main", "n3");
    job.time_limit = "4:00:00";
    job.end_time = fleet.slurm.time + minutes * 60;
  }
  const rollout::Plan plan = plan_for(fleet, without_n3, {.drain = true});
  EXPECT_EQ(plan.last_end->describe(),
            "The last to end is job 2, by 1970-01-01 03:36 UTC at the latest, in 3 h 20 min.");
  EXPECT_THAT(warnings(plan), testing::Not(Contains("drain-time")));
  EXPECT_THAT(warnings(plan_for(fleet, without_n3, {.drain = true, .drain_timeout = remote::Seconds{3600}})),
              Contains("drain-time"));
  fleet.submit("main", "n3");
  const rollout::Plan endless = plan_for(fleet, without_n3, {.drain = true});
  EXPECT_THAT(endless.last_end->describe(), HasSubstr("Job 3 has no time limit"));
  EXPECT_THAT(warnings(endless), Contains("drain-time"));
}

TEST(DrainPlan, AnotherRunLeavesItsNodesAndPartitionsClosed) {
  FakeFleet fleet(undrained);
  fleet.hosts["ctl"].waiter = FakeFleet::Session{};
  fleet.slurm.nodes["n3"].drain_reason = "confc: run 20260101000000";
  fleet.slurm.partitions["main"] = "DRAIN";
  fleet.slurm.holds["confc_drain"] = "n2";
  fleet.submit("main", "n3");
  EXPECT_THAT(refusals(plan_for(fleet, without_n3, {.drain = true})), Contains("locked"));
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, undrained + "MaxStepCount=9\n")).status,
            rollout::Run::Status::applied);
  EXPECT_EQ(fleet.slurm.partitions["main"], "DRAIN");
  EXPECT_FALSE(fleet.slurm.nodes["n3"].drain_reason.empty());
  EXPECT_THAT(fleet.slurm.holds, testing::ElementsAre(testing::Key("confc_drain")));
}

TEST(DrainPlan, KeepsTheEditsOfARunThatOvertookIt) {
  FakeFleet fleet(undrained);
  const rollout::Plan plan = plan_for(fleet, without_n3, {.drain = true});
  const auto merged =
      rollout::rebased(plan, {{"slurm.conf", edited(undrained, "Size=9", "Size=99") + "MaxStepCount=9\n"}});
  EXPECT_EQ(merged->files[0].bytes, edited(without_n3, "Size=9", "Size=99") + "MaxStepCount=9\n");
  EXPECT_THAT(
      rollout::rebased(plan, {{"slurm.conf", edited(undrained, "Default=YES", "Default=YES MaxTime=9")}})
          .error()
          .cause,
      HasSubstr("the same lines of slurm.conf"));
  EXPECT_TRUE(rollout::check_same_changes(plan, plan));
  EXPECT_THAT(
      rollout::check_same_changes(plan, plan_for(fleet, without_n3 + "MaxStepCount=9\n")).error().cause,
      HasSubstr("MaxStepCount"));
}

}  // namespace
}  // namespace confc::test
