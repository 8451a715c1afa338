#include "rollout/execute/operations/losses.h"

#include <gmock/gmock.h>

#include "rollout/execute/operations/node_health.h"

namespace confc::rollout {
namespace {

using live::JobState;

// Job 1 ran on n1.
class LostJobs : public testing::Test {
 protected:
  LostJobs() {
    after.nodes["n1"] = {.name = "n1"};
    after.settings.values["minjobage"] = "300 sec";
  }

  std::string fates(const std::string& details = "ExitCode=1:0") const {
    std::string text;
    for (const Loss& loss : lost_jobs(
             before, after, [&](const LiveJob&) { return ScontrolRecord("JobId=1 Reason=None " + details); }))
      text += loss.job.id + " " + loss.fate;
    return text;
  }

  std::string fate(JobState state, const std::string& reason) {
    after.jobs = {{.id = "1", .state = state, .reason = reason}};
    return fates();
  }

  Snapshot before{.jobs = {{.id = "1", .state = JobState::running, .nodes = "n1"}}};
  Snapshot after;
};

TEST_F(LostJobs, AreThoseThatSlurmEnded) {
  EXPECT_EQ(fate(JobState::failed, "NonZeroExitCode"), "");
  EXPECT_EQ(fate(JobState::completing, "None"), "");
  EXPECT_EQ(fate(JobState::failed, "BadConstraints"), "1 failed (BadConstraints)");
  EXPECT_EQ(fate(JobState::completing, "NodeDown"), "1 ended as NODE_FAIL");
  EXPECT_EQ(fate(JobState::pending, "BeginTime"), "1 was requeued");
  after.jobs = {{.id = "1", .state = JobState::running, .submit_time = 5}};
  EXPECT_EQ(fates(), "1 was requeued") << "and runs again";
}

TEST_F(LostJobs, MayHaveBeenWaitingOrHaveComeSince) {
  before.jobs[0].state = JobState::pending;
  after.jobs = {{.id = "1", .state = JobState::node_fail},
                {.id = "2", .state = JobState::node_fail},
                {.id = "3", .state = JobState::failed, .reason = "BadConstraints"}};
  EXPECT_EQ(fates(), "1 ended as NODE_FAIL2 ended as NODE_FAIL") << "3 was a submission that Slurm refused";
}

TEST_F(LostJobs, AForgottenJobIsNotCalledWell) {
  EXPECT_EQ(fates(), "1 is gone from the queue");
  after.settings.time = 300;
  EXPECT_THAT(fates(), testing::HasSubstr("Slurm has forgotten how"));
}

TEST_F(LostJobs, PreemptionExcusesARequeueWhenAnotherJobHasTakenTheNode) {
  after.settings.values["preempttype"] = "preempt/qos";
  EXPECT_EQ(fate(JobState::pending, "BeginTime"), "1 was requeued");
  after.jobs.push_back({.id = "2", .state = JobState::running, .nodes = "n1"});
  EXPECT_EQ(fates(), "");
}

TEST_F(LostJobs, PreemptionAlsoExcusesAJobWhoseGraceTimeHasRunOut) {
  after.settings.values["preempttype"] = "preempt/qos";
  before.jobs[0].end_time = 20;
  after.settings.time = 19;
  EXPECT_EQ(fate(JobState::pending, "BeginTime"), "1 was requeued");
  after.settings.time = 20;
  EXPECT_EQ(fates(), "");
}

TEST_F(LostJobs, AJobThatWaitsAgainBecauseItEndedIsNotLost) {
  after.jobs = {{.id = "1"}};
  EXPECT_EQ(fates("ExitCode=0:0 CronJob=Yes"), "");
  after.settings.values["requeueexit"] = "3,10-12";
  EXPECT_EQ(fates("ExitCode=11:0"), "");
  EXPECT_EQ(fates("ExitCode=0:0"), "1 was requeued");
  after.nodes["n1"].state.down = true;
  EXPECT_EQ(fates("CronJob=Yes"), "1 was requeued");
}

TEST_F(LostJobs, ARequeuedTaskIsFoundInItsArraysRow) {
  before.jobs[0].shown_id = "41_3";
  after.jobs = {{.id = "41", .shown_id = "41_[3,5-9]"}};
  EXPECT_EQ(fates(), "1 was requeued");
  after.jobs[0].shown_id = "4_[3,5-9]";
  EXPECT_EQ(fates(), "1 is gone from the queue");
}

TEST(NodeHealth, FollowsFromStateAndReason) {
  const auto health = [](const std::string& fields, Healing healing = {}) {
    return health_of(&live::read_nodes("NodeName=n1 " + fields + "\n")->at(0), healing);
  };
  using enum NodeHealth;
  EXPECT_EQ(health("State=MIXED SlurmdStartTime=5"), well);
  EXPECT_EQ(health("State=IDLE+DRAIN SlurmdStartTime=5 Reason=fan State=DOWN [root@1]"), well);
  EXPECT_EQ(health("State=DOWN SlurmdStartTime=5 Reason=new disk [root@1]", {.rejections = true}), well);
  EXPECT_EQ(health("State=IDLE+CLOUD+POWERED_DOWN SlurmdStartTime=None"), well);
  EXPECT_EQ(health("State=IDLE+DYNAMIC_NORM SlurmdStartTime=None"), awaited);
  EXPECT_EQ(health("State=IDLE* SlurmdStartTime=5"), awaited);
  EXPECT_EQ(health("State=IDLE+DRAIN+INVALID_REG Reason=fan [root@1]"), rejected);
  const std::string low = "State=IDLE+DRAIN SlurmdStartTime=5 Reason=Low RealMemory [slurm@1]";
  EXPECT_EQ(health(low), rejected);
  EXPECT_EQ(health(low, {.rejections = true}), healable);
  const std::string rebooted = "State=DOWN SlurmdStartTime=5 Reason=Node unexpectedly rebooted [slurm@1]";
  EXPECT_EQ(health(rebooted, {.rejections = true}), awaited);
  EXPECT_EQ(health(rebooted, {.reboots = true}), healable);
}

}  // namespace
}  // namespace confc::rollout
