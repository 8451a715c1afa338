// Hosts that fail by themselves, and the ordinary life of a cluster during a run.
#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

using remote::Verb;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using RunEnd = rollout::Run::Status;

const std::string four_nodes = fleet_conf("n[1-4]");
const std::string four_edited = four_nodes + "MaxArraySize=9\n";
const rollout::RunOptions one_may_fail{.fleet = {.max_failed = "1"}};

void during_the_start(FakeFleet& fleet, const std::function<void()>& action) {
  fleet.saboteur = [=](const std::string& host, const remote::Op& op) {
    if (host == "n1" && op.verb == Verb::start) action();
    return Fault::none;
  };
}

void expect_caught_up(FakeFleet& fleet, const std::string& conf) {
  fleet.events.clear();
  const auto outcome = carry_out(fleet, plan_for(fleet, conf));
  EXPECT_EQ(outcome.status, RunEnd::applied) << join(outcome.problems);
  EXPECT_THAT(outcome.left_behind.names(), IsEmpty());
  EXPECT_THAT(fleet.events, testing::Each(testing::EndsWith(" n2")));
  EXPECT_EQ(fleet.hosts["n2"].units["slurmd"].conf, conf);
  EXPECT_TRUE(fleet.slurm.is_open("n2"));
  EXPECT_THAT(plan_for(fleet, conf).waves, IsEmpty());
}

TEST(Bystanders, AHostThatFailsAtAnyStepIsLeftBehindAndCaughtUp) {
  for (const Verb verb : {Verb::lock, Verb::stage, Verb::stop, Verb::switch_files, Verb::start}) {
    for (const Fault fault : {Fault::fail, Fault::hang, Fault::cut, Fault::cut_after}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(verb) << " " << static_cast<int>(fault));
      FakeFleet fleet(four_nodes);
      const rollout::Plan plan = plan_for(fleet, four_edited, one_may_fail);
      fleet.saboteur = [=, done = false](const std::string& host, const remote::Op& op) mutable {
        return host == "n2" && op.verb == verb && !std::exchange(done, true) ? fault : Fault::none;
      };
      const auto outcome = carry_out(fleet, plan);
      ASSERT_EQ(outcome.status, RunEnd::applied) << join(outcome.problems) << join(outcome.unsettled.lines());
      EXPECT_THAT(outcome.left_behind.names(), ElementsAre("n2"));
      EXPECT_THAT(fleet.slurm.nodes["n2"].drain_reason, HasSubstr("left it behind"));
      EXPECT_TRUE(fleet.hosts["n2"].units["slurmd"].running);
      EXPECT_TRUE(fleet.slurm.is_open("n3"));
      expect_caught_up(fleet, four_edited);
    }
  }
}

TEST(Bystanders, ASlurmdThatDiesOfTheNewFilesKeepsItsJobsOnTheOld) {
  const std::string conf = four_nodes + "# kills slurmd on n2\n";
  FakeFleet fleet(four_nodes);
  fleet.submit("main", "n2");
  for (int run = 0; run < 2; ++run) {
    const auto outcome =
        carry_out(fleet, plan_for(fleet, conf, run == 0 ? one_may_fail : rollout::RunOptions{}));
    EXPECT_EQ(outcome.status, RunEnd::applied) << run << join(outcome.problems);
    EXPECT_THAT(outcome.left_behind.lines(), ElementsAre(HasSubstr("the file kills it")));
    EXPECT_EQ(fleet.hosts["n2"].units["slurmd"].conf, four_nodes);
    EXPECT_TRUE(fleet.hosts["n2"].units["slurmd"].running);
    EXPECT_FALSE(fleet.slurm.is_open("n2"));
  }
}

TEST(Bystanders, JobsWithoutASlurmdNeedAPerson) {
  FakeFleet fleet(four_nodes);
  fleet.submit("main", "n2");
  const rollout::Plan plan = plan_for(fleet, four_edited, one_may_fail);
  fleet.saboteur = [](const std::string& host, const remote::Op& op) {
    return host == "n2" && op.verb == Verb::start ? Fault::fail : Fault::none;
  };
  const auto outcome = carry_out(fleet, plan);
  EXPECT_EQ(outcome.status, RunEnd::needs_person);
  EXPECT_TRUE(outcome.on_new_files);
  EXPECT_THAT(outcome.unsettled.lines(), ElementsAre(HasSubstr("n2: its slurmd does not answer")));
  expect_caught_up(fleet, four_edited);
}

TEST(Bystanders, TheChangeIsToBlameForTooManyOrForAWholeKind) {
  const std::string lone = four_nodes + "NodeName=big CPUs=1\n";
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {four_nodes, "# kills slurmd on n2\n", ""},
      {four_nodes, "# kills slurmd on n2\n# kills slurmd on n3\n", "49%"},
      {four_nodes, "# kills slurmd\n", "100%"},
      {four_nodes, "# breaks tasks\n", "100%"},
      {lone, "# kills slurmd on big\n", "3"},
  };
  for (const auto& [conf, fault, most] : cases) {
    FakeFleet fleet(conf);
    const auto outcome = carry_out(fleet, plan_for(fleet, conf + fault, {.fleet = {.max_failed = most}}));
    EXPECT_EQ(outcome.status, RunEnd::rolled_back) << fault;
    for (const auto& [name, node] : fleet.slurm.nodes)
      EXPECT_TRUE(fleet.slurm.is_open(name)) << fault << name;
  }
}

TEST(Bystanders, OnePercentMayFailByDefault) {
  const std::string conf = fleet_conf("n[1-100]");
  FakeFleet fleet(conf);
  const auto outcome = carry_out(fleet, plan_for(fleet, conf + "# breaks tasks on n1\n"));
  EXPECT_EQ(outcome.status, RunEnd::applied);
  EXPECT_THAT(outcome.left_behind.names(), ElementsAre("n1"));
  EXPECT_THAT(outcome.proven_on, ElementsAre("n2"));
}

TEST(Bystanders, AnAbsentOneStaysDrainedThroughLaterRuns) {
  FakeFleet fleet(four_nodes);
  carry_out(fleet, plan_for(fleet, four_nodes + "# kills slurmd on n2\n", one_may_fail));
  fleet.hosts["n2"].reachable = false;
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, four_edited)).status, RunEnd::applied);
  EXPECT_FALSE(fleet.slurm.is_open("n2"));
  fleet.hosts["n2"].reachable = true;
  expect_caught_up(fleet, four_edited);
}

TEST(Bystanders, TheOneThatWritesASharedFolderIsNone) {
  FakeFleet fleet(four_nodes);
  fleet.hosts["n2"].disk = "n3";
  const rollout::Plan plan = plan_for(fleet, four_edited, {.fleet = {.max_failed = "2"}});
  fleet.saboteur = [&](const std::string& host, const remote::Op& op) {
    const bool writes = fleet.hosts[host].disk == "n3" &&
                        !fleet.hosts[host].session.value_or(FakeFleet::Session{}).notes.empty();
    return writes && op.verb == Verb::switch_files ? Fault::fail : Fault::none;
  };
  EXPECT_EQ(carry_out(fleet, plan).status, RunEnd::rolled_back);
}

TEST(OrdinaryLife, ARequeueThatSomebodyAskedForFailsNoRun) {
  for (const bool asked : {true, false}) {
    FakeFleet fleet(four_nodes);
    fleet.submit("main", "n2");
    const rollout::Plan plan = plan_for(fleet, four_edited);
    during_the_start(fleet, [&] {
      fleet.slurm.jobs[0].state = "PENDING";
      fleet.slurm.requeues_asked = asked ? 1 : 0;
    });
    const auto outcome = carry_out(fleet, plan);
    EXPECT_EQ(outcome.status, asked ? RunEnd::applied : RunEnd::rolled_back);
    EXPECT_THAT(asked ? outcome.warnings : outcome.problems,
                Contains(HasSubstr("job 1 (alice, job1) was requeued")));
  }
}

TEST(OrdinaryLife, NodesThatOthersTakeOutOfUseFailNoRun) {
  FakeFleet fleet(four_nodes);
  fleet.submit("main", "n2");
  const rollout::Plan plan = plan_for(fleet, four_edited);
  during_the_start(fleet, [&] {
    fleet.slurm.nodes["n1"].drain_reason = "NHC: check_fs_mount";
    fleet.slurm.nodes["n2"].drain_reason = "smoke";
    fleet.slurm.nodes["n2"].down = true;
    fleet.slurm.lose_node("n2");
  });
  const auto outcome = carry_out(fleet, plan);
  EXPECT_EQ(outcome.status, RunEnd::applied) << join(outcome.problems);
  EXPECT_THAT(outcome.warnings, ElementsAre(HasSubstr("job 1 ")));
  EXPECT_EQ(fleet.slurm.nodes["n1"].drain_reason, "NHC: check_fs_mount");
}

TEST(OrdinaryLife, ALongEpilogLeavesItsHostForLater) {
  FakeFleet fleet(four_nodes);
  fleet.submit("main", "n2").state = "COMPLETING";
  const auto outcome = carry_out(fleet, plan_for(fleet, four_edited));
  EXPECT_EQ(outcome.status, RunEnd::applied);
  EXPECT_THAT(outcome.left_behind.lines(),
              ElementsAre("n2: its slurmd could not stop during the epilog of job 1"));
  EXPECT_THAT(fleet.events, testing::Not(Contains(testing::EndsWith(" n2"))));
  EXPECT_EQ(fleet.files("n2").size(), 1U);
  fleet.slurm.jobs[0].state = "COMPLETED";
  expect_caught_up(fleet, four_edited);
}

}  // namespace
}  // namespace confc::test
