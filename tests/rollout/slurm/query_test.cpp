#include "rollout/slurm/query.h"

#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "rollout/slurm/health.h"

namespace confc::rollout {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Answers squeue with rows whose cells end in `;`, and scontrol with nothing.
class CannedQueue : public Hosts {
 public:
  std::string jobs;
  std::string requests;

  void connect(const Endpoint& /*endpoint*/) override {}
  void pause(Milliseconds /*time*/) override {}
  Milliseconds now() const override { return {}; }
  std::vector<Reply> exchange(const std::vector<Order>& orders, Seconds /*limit*/) override {
    Reply reply;
    for (const Op& op : orders[0].ops) {
      const std::string& format = op.words.back();
      std::string& text = reply.answers.emplace_back().text;
      if (op.words[0] != "squeue") continue;
      for (const char c : format.starts_with("--format") ? jobs : requests) {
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
  EXPECT_EQ(lost("PENDING", "BeginTime"), 1U);
  EXPECT_EQ(lost("PENDING", "BeginTime", "preempt/qos"), 0U);
  EXPECT_EQ(lost_jobs(before, {}, {}, false).size(), 1U);
  EXPECT_THAT(lost_jobs(before, {}, {}, true), IsEmpty());
  EXPECT_THAT(lost_jobs(before, {}, {"1"}, false), IsEmpty());
}

}  // namespace
}  // namespace confc::rollout
