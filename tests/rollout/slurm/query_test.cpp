#include "rollout/slurm/query.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "rollout/slurm/health.h"

namespace confc::rollout {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

// Answers squeue with rows whose cells end in `;`, and each question to scontrol with the same text.
class CannedQueue : public Hosts {
 public:
  std::string jobs;
  std::string active_jobs;
  std::string requests;
  std::string shown;
  std::vector<std::vector<std::string>> queue_commands;

  void connect(const Endpoint& /*endpoint*/) override {}
  void pause(Milliseconds /*time*/) override {}
  Milliseconds now() const override { return {}; }
  std::vector<Reply> exchange(const std::vector<Order>& orders, Seconds /*limit*/) override {
    Reply reply;
    for (const Op& op : orders[0].ops) {
      const std::string& format = op.words.back();
      std::string& text = reply.answers.emplace_back().text;
      if (op.words[0] != "squeue") {
        text = shown;
        continue;
      }
      queue_commands.push_back(op.words);
      const bool all = std::ranges::count(op.words, "--states=all") != 0;
      for (const char c : format.starts_with("--Format") ? requests : all ? jobs : active_jobs) {
        text += c == ';' ? format.substr(format.size() - 18) : std::string(1, c);
      }
    }
    return {reply};
  }
};

LiveNode node_with(const std::string& fields) { return {{"n1", "NodeName=n1 " + fields}}; }

TEST(Query, AJobsNameCannotForgeARow) {
  CannedQueue hosts;
  hosts.jobs = "squeue: warning: slow\n7;7_[1-5];bob;a|b\n8|8|eve;PENDING;Priority;main,b;;n2;;(null);\n";
  const auto state = read_slurm(hosts, "ctl", Query::state, Seconds{1});
  ASSERT_EQ(state->jobs.size(), 1U);
  EXPECT_THAT(state->jobs[0], testing::FieldsAre("7", "7_[1-5]", "bob", "a|b\n8|8|eve", "PENDING", "Priority",
                                                 ElementsAre("main", "b"), "", "n2", "", "", IsEmpty()));
}

TEST(Query, TurnsWhatAPendingJobAsksIntoOptions) {
  CannedQueue hosts;
  hosts.jobs = "7;7;bob;x;PENDING;None;main;;;;;\n8;8;bob;x;PENDING;None;main;;;;;\n";
  hosts.requests = "7;2;4;1;10M;5:00;gres:gpu:a100:2;N/A;a|b;\n8;1;1;1;0;UNLIMITED;N/A;gres/gpu=4;(null);\n";
  const auto state = read_slurm(hosts, "ctl", Query::everything, Seconds{1});
  EXPECT_EQ(
      join(state->jobs.at(0).options, " "),
      "--nodes=2 --ntasks=4 --cpus-per-task=1 --mem=10M --time=5:00 --gres=gpu:a100:2 --constraint=a|b");
  EXPECT_EQ(join(state->jobs.at(1).options, " "), "--nodes=1 --ntasks=1 --cpus-per-task=1 --gpus=4");
}

TEST(Query, KeepsToThisClusterAndAsksAboutHeldJobsToo) {
  CannedQueue hosts;
  hosts.jobs = "7;7;bob;x;REQUEUE_HOLD;None;main;;;;;\n8;8;bob;x;RUNNING;None;main;n1;;;;\n";
  hosts.requests = "7;1;1;1;64001M;N/A;N/A;N/A;N/A;\n8;1;1;1;0;N/A;N/A;N/A;N/A;\n";
  const auto state = read_slurm(hosts, "ctl", Query::everything, Seconds{1});
  EXPECT_THAT(state->jobs.at(0).options, Contains("--mem=64001M"));
  EXPECT_THAT(state->jobs.at(1).options, IsEmpty());
  EXPECT_THAT(hosts.queue_commands,
              ElementsAre(Contains("--local"), AllOf(Contains("--local"), Contains("--noconvert"),
                                                     Not(Contains(StartsWith("--states"))))));
}

TEST(Query, FindsTheJobsThatAnOldSqueueLeavesOutOfAll) {
  CannedQueue hosts;
  hosts.jobs = "6;6;bob;x;COMPLETED;None;main;n1;;;;\n7;7;bob;x;RUNNING;None;main;n1;;;;\n";
  hosts.active_jobs = "7;7;bob;x;RUNNING;None;main;n1;;;;\n8;8;bob;x;STOPPED;None;main;n2;;;;\n";
  hosts.shown = "SLURM_VERSION           = 21.08.8-2\n";
  EXPECT_THAT(read_slurm(hosts, "ctl", Query::state, Seconds{1})->jobs,
              ElementsAre(Field(&Job::id, "6"), Field(&Job::id, "7"), Field(&Job::id, "8")));
  hosts.shown = "SLURM_VERSION           = 22.05.8\n";
  EXPECT_EQ(read_slurm(hosts, "ctl", Query::state, Seconds{1})->jobs.size(), 2U);
}

TEST(Query, ANameMayHoldSpaces) {
  CannedQueue hosts;
  hosts.shown = "ReservationName=spring class StartTime=1 Nodes=n1\nPartitionName=p AllowGroups=ALL\n";
  const auto state = read_slurm(hosts, "ctl", Query::state, Seconds{1});
  EXPECT_EQ(state->reservations.at(0).name, "spring class");
  EXPECT_EQ(state->partitions.at(0).name, "p");
}

TEST(LiveNode, FreeTextHoldsNoKeys) {
  const LiveNode node = node_with("State=IDLE Comment=BIOS Version=2.1 Reason=Low battery");
  EXPECT_EQ(node.field("Version"), "");
  EXPECT_EQ(node.reason(), "");
  EXPECT_EQ(node_with("State=DOWN Reason=wrong Version=3 [root@1]").field("Version"), "");
}

TEST(LiveNode, AReasonKeepsItsOwnBrackets) {
  for (const std::string reason : {"DIMM [A1] is bad", "ask [bob@example.org]", "see [", "plain"}) {
    EXPECT_EQ(node_with("Reason=" + reason + " [ann@corp@1700000000] Comment=x [y@2]").reason(), reason);
    EXPECT_EQ(node_with("Reason=" + reason + " Comment=(null)").reason(), reason);
  }
}

TEST(LiveNode, KnowsTheStatesOfEveryRelease) {
  for (const std::string state : {"IDLE+CLOUD+POWER", "ALLOCATED#+CLOUD", "MIXED+CLOUD+POWERING_UP"}) {
    EXPECT_TRUE(node_with("State=" + state).powered_down()) << state;
  }
  EXPECT_FALSE(node_with("State=MIXED+CLOUD+POWER_DOWN").powered_down()) << "it only waits for its jobs";
  EXPECT_TRUE(node_with("State=IDLE+DYNAMIC").stands_in());
  EXPECT_FALSE(node_with("State=IDLE+DYNAMIC_NORM").stands_in());
  EXPECT_TRUE(node_with("State=IDLE+EXTERNAL").down());
}

TEST(LiveJob, IsStuckWhoeverHoldsIt) {
  for (const char* reason : {"JobHeldUser", "launch failed requeued held", "DependencyNeverSatisfied"}) {
    EXPECT_TRUE((Job{.state = "PENDING", .reason = reason}.stuck())) << reason;
  }
  EXPECT_TRUE((Job{.state = "SPECIAL_EXIT", .reason = "job requeued in special exit state"}.stuck()));
  EXPECT_FALSE((Job{.state = "PENDING", .reason = "Priority"}.stuck()));
  EXPECT_FALSE((Job{.state = "RUNNING", .reason = "JobHeldAdmin"}.stuck()));
  EXPECT_TRUE((Job{.state = "EXPEDITING"}.pending()));
}

TEST(Query, TheFirstControllerThatAnswersIsInCharge) {
  EXPECT_THAT(
      parse_ping(
          "Slurmctld(primary) at a is DOWN\nSlurmctld(backup1) at b is UP\nSlurmctld(backup2) at c is UP\n"),
      ElementsAre("b", "c"));
  EXPECT_THAT(parse_ping("sh: 1: scontrol: not found\n"), IsEmpty());
}

TEST(Health, JudgesANodeByItsStateAndReason) {
  const auto health = [](const std::string& fields, bool heals = false) {
    const LiveNode node = node_with(fields);
    return health_of(&node, heals);
  };
  EXPECT_EQ(health("State=MIXED SlurmdStartTime=5"), NodeHealth::well);
  EXPECT_EQ(health("State=IDLE+DRAIN SlurmdStartTime=5 Reason=fan State=DOWN [root@1]"), NodeHealth::well);
  EXPECT_EQ(health("State=IDLE+CLOUD+POWERED_DOWN SlurmdStartTime=None"), NodeHealth::well);
  EXPECT_EQ(health("State=IDLE+DYNAMIC_NORM SlurmdStartTime=None"), NodeHealth::awaited);
  EXPECT_EQ(health("State=IDLE* SlurmdStartTime=5"), NodeHealth::awaited);
  EXPECT_EQ(health("State=IDLE+DRAIN+INVALID_REG Reason=fan [root@1]"), NodeHealth::rejected);
  EXPECT_EQ(health("State=IDLE+DRAIN SlurmdStartTime=5 Reason=Low RealMemory [slurm@1]"),
            NodeHealth::rejected);
  EXPECT_EQ(health("State=IDLE+DRAIN SlurmdStartTime=5 Reason=Low RealMemory [slurm@1]", true),
            NodeHealth::healable);
}

TEST(Health, AJobThatFailedByItselfOrWasPreemptedIsNotLost) {
  const SlurmState before{.jobs = {{.id = "1", .state = "RUNNING"}}};
  const auto lost = [&](const std::string& state, const std::string& reason,
                        const std::string& preemption = "") {
    return lost_jobs(before,
                     {.jobs = {{.id = "1", .state = state, .reason = reason}},
                      .settings = {{"preempttype", preemption}}},
                     {}, false)
        .size();
  };
  EXPECT_EQ(lost("FAILED", "NonZeroExitCode"), 0U);
  EXPECT_EQ(lost("FAILED", "PartitionDown"), 1U);
  EXPECT_EQ(lost("COMPLETING", "NodeDown"), 1U);
  EXPECT_EQ(lost("COMPLETING", "PartitionDown"), 1U);
  EXPECT_EQ(lost("COMPLETING", "None"), 0U);
  EXPECT_EQ(lost("PENDING", "BeginTime"), 1U);
  EXPECT_EQ(lost("PENDING", "BeginTime", "preempt/qos"), 0U);
  EXPECT_EQ(lost_jobs(before, {}, {}, false).size(), 1U);
  EXPECT_THAT(lost_jobs(before, {}, {}, true), IsEmpty());
  EXPECT_THAT(lost_jobs(before, {}, {"1"}, false), IsEmpty());
}

TEST(Health, ARequeuedTaskIsFoundInItsArraysRow) {
  const SlurmState before{.jobs = {{.id = "44", .shown_id = "41_3", .state = "RUNNING"}}};
  SlurmState after{.jobs = {{.id = "41", .shown_id = "41_[3,5-9]", .state = "PENDING"}}};
  EXPECT_THAT(lost_jobs(before, after, {}, false), ElementsAre(testing::EndsWith("was requeued")));
  EXPECT_THAT(lost_jobs(before, after, {}, true), IsEmpty()) << "it may have ended long ago";
  after.settings = {{"preempttype", "preempt/qos"}};
  EXPECT_THAT(lost_jobs(before, after, {}, false), IsEmpty());
  after.jobs[0].shown_id = "4_[3,5-9]";
  EXPECT_THAT(lost_jobs(before, after, {}, false), ElementsAre(testing::EndsWith("is gone from the queue")));
}

}  // namespace
}  // namespace confc::rollout
