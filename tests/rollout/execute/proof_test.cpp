// The proof by srun, and the waves in which a change to the nodes goes out.
#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "rollout/execute/operations/launch.h"
#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using ProofEnd = rollout::Run::Status;

const std::string prolog_path = "/etc/slurm/prolog.sh";
const std::string two_kinds =
    fleet_conf("n[1-4]", "NodeName=big[1-2] CPUs=1 RealMemory=1000\nPartitionName=big Nodes=big[1-2]\n");
const std::string with_prolog = two_kinds + "Prolog=" + prolog_path + "\n";

FakeFleet fleet_with_prolog(const std::string& conf = with_prolog) {
  FakeFleet fleet(conf);
  for (auto& [name, host] : fleet.hosts) {
    fleet.files(name)[prolog_path] = "#!/bin/sh\n";
    fleet.copy(name, prolog_path).mode = 0755;
  }
  return fleet;
}

rollout::Intent new_prolog(const std::string& text, spec::Fleet settings = {},
                           const std::string& conf = with_prolog) {
  rollout::Intent intent = intent_for(conf, {.fleet = std::move(settings)});
  intent.files.push_back({.name = "prolog.sh", .bytes = "#!/bin/sh\n" + text});
  intent.files.back().copy.mode = 0755;
  return intent;
}

std::vector<std::string> events_of(const FakeFleet& fleet, std::string_view start) {
  std::vector<std::string> found = fleet.events;
  std::erase_if(found, [&](const std::string& event) { return !event.starts_with(start); });
  return found;
}

void fill(FakeFleet& fleet) {
  for (const auto& [name, node] : fleet.slurm.nodes) fleet.submit(name[0] == 'n' ? "main" : "big", name);
}

TEST(ReadLaunch, AFailedSrunPrologCountsAlthoughTheTaskEndedFirst) {
  EXPECT_EQ(rollout::read_launch({0, "confc: launched\n"}, {}), rollout::Launched::yes);
  EXPECT_EQ(rollout::read_launch({0, "confc: launched\nsrun: error: srun prolog failed rc = 1\n"}, {}),
            rollout::Launched::no);
}

TEST(Proof, RunsAJobOnOneFreeNodeOfEachKind) {
  FakeFleet fleet(two_kinds);
  fleet.submit("main", "n1");
  fleet.slurm.nodes["n2"].drain_reason = "bad fan";
  const auto outcome = carry_out(fleet, plan_for(fleet, two_kinds + "MaxArraySize=9\n"));
  EXPECT_EQ(outcome.status, ProofEnd::applied);
  EXPECT_THAT(events_of(fleet, "launch"), UnorderedElementsAre("launch job n3", "launch job big1"));
  EXPECT_THAT(outcome.proven_on, UnorderedElementsAre("n3", "big1"));
}

TEST(Proof, IsLeftOutOnRequest) {
  FakeFleet fleet(two_kinds);
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, two_kinds + "# breaks tasks\n", {.prove = false})).status,
            ProofEnd::applied);
  EXPECT_THAT(events_of(fleet, "launch"), IsEmpty());
}

TEST(Proof, AFailureRollsBackAndUndoesWhatSlurmDrainedAndHeld) {
  for (const auto& [fault, cause] : {std::pair{"# breaks tasks\n", "Job prolog failed"},
                                     std::pair{"Epilog=/bin/false\n# breaks the epilog\n", "Epilog error"}}) {
    FakeFleet fleet(two_kinds);
    fleet.slurm.nodes["n4"].drain_reason = "Prolog error";
    fleet.submit("main").reason = "launch failed requeued held";
    fleet.submit("main");
    fleet.saboteur = [&](const std::string&, const remote::Op& op) {
      if (op.verb == remote::Verb::switch_files) fleet.slurm.jobs[1].reason = "launch failed requeued held";
      return Fault::none;
    };
    const auto outcome = carry_out(fleet, plan_for(fleet, two_kinds + fault));
    EXPECT_EQ(outcome.status, ProofEnd::rolled_back);
    EXPECT_THAT(outcome.problems, Contains(HasSubstr(cause)));
    for (const auto& [name, node] : fleet.slurm.nodes)
      EXPECT_EQ(node.drain_reason.empty(), name != "n4") << name;
    EXPECT_EQ(fleet.slurm.jobs[0].reason, "launch failed requeued held");
    EXPECT_EQ(fleet.slurm.jobs[1].reason, "None");
    EXPECT_THAT(fleet.slurm.holds, IsEmpty());
  }
}

TEST(Proof, FindsABadPrologOnAFullCluster) {
  FakeFleet fleet = fleet_with_prolog();
  fill(fleet);
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, new_prolog("# breaks tasks\n"))).status, ProofEnd::rolled_back);
  EXPECT_THAT(events_of(fleet, "launch"), testing::Each(testing::StartsWith("launch unassigned")));
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, new_prolog("true\n"))).status, ProofEnd::applied);
}

TEST(Proof, RunsNoPrologBesideAJobThatOwnsItsNode) {
  const std::string conf = edited(edited(with_prolog, "Default=YES", "Default=YES OverSubscribe=EXCLUSIVE"),
                                  "Nodes=big[1-2]", "Nodes=big[1-2] OverSubscribe=EXCLUSIVE");
  FakeFleet fleet = fleet_with_prolog(conf);
  fill(fleet);
  const auto outcome = carry_out(fleet, plan_for(fleet, new_prolog("true\n", {}, conf)));
  EXPECT_EQ(outcome.status, ProofEnd::applied);
  EXPECT_THAT(events_of(fleet, "launch"),
              testing::AllOf(testing::Not(IsEmpty()), testing::Each(testing::StartsWith("launch guest"))));
  EXPECT_THAT(outcome.warnings, Contains(HasSubstr("without Prolog")));
}

TEST(Proof, DoesNotBlameTheChangeForALaunchThatFailsOnTheOldFilesToo) {
  const std::string conf = fleet_conf("n[1-2]", "# breaks tasks\n");
  FakeFleet fleet(conf);
  fill(fleet);
  const auto outcome = carry_out(fleet, plan_for(fleet, conf + "MaxArraySize=9\n"));
  EXPECT_EQ(outcome.status, ProofEnd::applied);
  EXPECT_THAT(outcome.warnings, Contains(HasSubstr("under the old files either")));
  EXPECT_EQ(fleet.slurm.nodes["n1"].drain_reason, "");
}

TEST(Proof, BootsNoCloudNode) {
  const std::string conf =
      fleet_conf("n1", "NodeName=c[1-2] CPUs=1 State=CLOUD\nPartitionName=cloud Nodes=c[1-2]\n");
  FakeFleet fleet(conf);
  const rollout::Plan plan =
      plan_for(fleet, conf + "MaxArraySize=9\n", {.overrides = {"--allow-lint-errors"}});
  EXPECT_EQ(carry_out(fleet, plan).status, ProofEnd::applied);
  EXPECT_THAT(events_of(fleet, "launch"), ElementsAre("launch job n1"));
}

TEST(Waves, AScriptGoesFirstToOneFreeCanaryOfEachKind) {
  FakeFleet fleet = fleet_with_prolog();
  fleet.submit("main", "n1");
  const rollout::Plan plan = plan_for(fleet, new_prolog("# breaks tasks\n"));
  EXPECT_THAT(main_steps(plan.waves), ElementsAre("switch big1,ctl,n2", "switch big2,n[1,3-4]"));
  fleet.saboteur = [&](const std::string& host, const remote::Op& op) {
    if (op.verb == remote::Verb::switch_files) {
      EXPECT_FALSE(fleet.slurm.is_open(host));
    }
    return Fault::none;
  };
  EXPECT_EQ(carry_out(fleet, plan).status, ProofEnd::rolled_back);
  EXPECT_THAT(events_of(fleet, "switch"), UnorderedElementsAre("switch ctl", "switch n2", "switch big1"));
  for (auto& [name, host] : fleet.hosts) EXPECT_EQ(fleet.files(name).size(), 2U) << name;
}

TEST(Waves, FollowTheOptionsAndProveEachKindOnce) {
  for (const char* batch : {"2", "34%"}) {
    FakeFleet fleet = fleet_with_prolog();
    const rollout::Plan plan = plan_for(fleet, new_prolog("true\n", {.canary = "n4", .batch = batch}));
    EXPECT_THAT(main_steps(plan.waves),
                ElementsAre("switch ctl,n4", "switch big[1-2]", "switch n[1-2]", "switch n3"));
    EXPECT_EQ(carry_out(fleet, plan).status, ProofEnd::applied);
    EXPECT_THAT(events_of(fleet, "launch"), ElementsAre("launch job n4", "launch job big1"));
  }
}

TEST(Waves, AFailureInALaterOneUndoesThemAll) {
  FakeFleet fleet = fleet_with_prolog();
  fleet.hosts["n1"].disk = fleet.hosts["n3"].disk = "n4";
  const auto outcome = carry_out(
      fleet, plan_for(fleet, new_prolog("# breaks tasks on big1\n", {.canary = "n4", .batch = "1"})));
  EXPECT_EQ(outcome.status, ProofEnd::rolled_back) << join(outcome.unsettled.lines());
  for (auto& [name, host] : fleet.hosts) EXPECT_EQ(fleet.files(name)[prolog_path], "#!/bin/sh\n") << name;
}

TEST(Waves, RestartTheNodesOfCgroupConfInTurn) {
  const std::string conf = fleet_conf("n[1-3]");
  FakeFleet fleet(conf);
  rollout::Intent intent = intent_for(conf);
  intent.files.push_back({"cgroup.conf", "ConstrainCores=yes\n"});
  const rollout::Plan plan = plan_for(fleet, intent);
  EXPECT_THAT(main_steps(plan.waves),
              ElementsAre("stop slurmctld ctl", "stop slurmd n1", "switch ctl,n1", "start slurmctld ctl",
                          "start slurmd n1", "stop slurmd n[2-3]", "switch n[2-3]", "start slurmd n[2-3]"));
  EXPECT_EQ(carry_out(fleet, plan).status, ProofEnd::applied);
}

TEST(Waves, AreNotForAChangeOfSlurmConf) {
  FakeFleet fleet(two_kinds);
  const rollout::Plan plan = plan_for(fleet, two_kinds + "MaxArraySize=9\n", {.fleet = {.batch = "1"}});
  EXPECT_EQ(plan.last_wave, 0U);
  EXPECT_THAT(warnings(plan), Contains("waves"));
  EXPECT_THAT(refusals(plan_for(fleet, two_kinds + "MaxArraySize=9\n", {.fleet = {.canary = "n9"}})),
              ElementsAre("waves"));
}

}  // namespace
}  // namespace confc::test
