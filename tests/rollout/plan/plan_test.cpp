#include "rollout/plan/plan.h"

#include <gmock/gmock.h>

#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

using rollout::Method;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string base = fleet_conf();
const std::string tuned = edited(base, "Default=YES", "Default=YES MaxTime=60");
const std::string with_backup =
    edited(base, "SlurmctldHost=ctl\n", "SlurmctldHost=ctl\nSlurmctldHost=spare\n");
const std::string serving = base + "SlurmctldParameters=enable_configless\n";
const rollout::Options least{.fleet = {.strategy = "auto"}};

TEST(Plan, StopsAndStartsInOrderAndOnlyReads) {
  FakeFleet fleet(base, {"login"});
  const auto disks = fleet.disks;
  const auto plan = plan_for(fleet, tuned, {.fleet = {.extra_hosts = "login"}});
  EXPECT_THAT(main_steps(plan.steps),
              ElementsAre("stop slurmctld ctl", "stop slurmd n[1-3]", "switch ctl,login,n[1-3]",
                          "start slurmctld ctl", "start slurmd n[1-3]"));
  EXPECT_THAT(plan.findings, IsEmpty()) << findings_text(plan);
  EXPECT_EQ(fleet.disks, disks);
  EXPECT_THAT(fleet.events, IsEmpty());
  EXPECT_THAT(fleet.slurm.updates, IsEmpty());
}

TEST(Plan, HasNothingToDoForTheSameFiles) {
  FakeFleet fleet(base);
  EXPECT_EQ(plan_for(fleet, base).method, Method::none);
}

TEST(Plan, AutoReconfiguresWhereTheReleaseCan) {
  FakeFleet fleet(base, {"n4"});
  EXPECT_THAT(main_steps(plan_for(fleet, tuned, least).steps),
              ElementsAre("switch ctl,n[1-3]", "reconfigure ctl"));
  EXPECT_EQ(plan_for(fleet, base + "# a comment\n", least).method, Method::reconfigure);
  EXPECT_EQ(plan_for(fleet, fleet_conf("n[1-4]"), least).method, Method::stop_start);
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n[1-4]"), {.fleet = {.strategy = "reconfigure"}})),
              ElementsAre("strategy"));
  fleet.version = "24.11.5";
  EXPECT_THAT(main_steps(plan_for(fleet, fleet_conf("n[1-4]"), least).steps),
              ElementsAre("switch ctl,n[1-4]", "reconfigure ctl", "start slurmd n4"));
}

TEST(Plan, StartsAddedNodesAndOnlyStopsRemovedOnes) {
  FakeFleet fleet(base, {"n4"});
  EXPECT_THAT(main_steps(plan_for(fleet, fleet_conf("n[2-4]")).steps),
              testing::IsSupersetOf({"stop slurmd n[1-3]", "start slurmd n[2-4]"}));
}

TEST(Plan, ChangesReservedCpusOnBothSidesBeforeANodeRegisters) {
  FakeFleet fleet(serving);
  fleet.make_configless("n3");
  EXPECT_THAT(main_steps(plan_for(fleet, edited(serving, "CPUs=2", "CPUs=2 CpuSpecList=1"), least).steps),
              ElementsAre("stop slurmctld ctl", "stop slurmd n[1-3]", "switch ctl,n[1-2]",
                          "start slurmctld ctl", "start slurmd n[1-3]"));
}

TEST(Plan, LeavesAStoppedSlurmdStopped) {
  FakeFleet fleet(base);
  fleet.stop("n2", "slurmd");
  EXPECT_THAT(main_steps(plan_for(fleet, tuned).steps),
              testing::IsSupersetOf({"switch ctl,n[1-3]", "start slurmd n[1,3]"}));
}

TEST(Plan, StopsBackupsFirstAndStartsThemLast) {
  FakeFleet fleet(with_backup);
  const auto plan = plan_for(fleet, with_backup + "MaxJobCount=5000\n");
  EXPECT_THAT(main_steps(plan.steps),
              ElementsAre("stop slurmctld spare", "stop slurmctld ctl", "stop slurmd n[1-3]",
                          "switch ctl,n[1-3],spare", "start slurmctld ctl", "start slurmd n[1-3]",
                          "start slurmctld spare"));
  carry_out(fleet, plan);
  EXPECT_THAT(fleet.events, Not(Contains("takeover spare")));
}

TEST(Plan, KeepsTheBackupInChargeWhenThePrimaryIsStopped) {
  FakeFleet fleet(with_backup);
  fleet.stop("ctl", "slurmctld");
  const auto plan = plan_for(fleet, with_backup + "MaxJobCount=5000\n");
  EXPECT_EQ(plan.new_ending.takeover, "1");
  EXPECT_THAT(main_steps(plan.steps),
              ElementsAre("stop slurmctld spare", "stop slurmd n[1-3]", "switch ctl,n[1-3],spare",
                          "start slurmctld spare", "start slurmd n[1-3]"));
}

TEST(Plan, ServesConfiglessNodesByReconfigure) {
  FakeFleet fleet(serving);
  fleet.make_configless("n3");
  const auto plan = plan_for(fleet, edited(serving, "Default=YES", "Default=YES MaxTime=60"));
  EXPECT_THAT(main_steps(plan.steps),
              ElementsAre("stop slurmctld ctl", "stop slurmd n[1-2]", "switch ctl,n[1-2]",
                          "start slurmctld ctl", "start slurmd n[1-2]", "reconfigure ctl"));
  EXPECT_TRUE(plan.has_step(rollout::Step::Action::check_served));
  EXPECT_THAT(refusals(plan_for(fleet, base)), Contains("manual-change"));
}

TEST(Plan, RestartsConfiglessNodesAfterTheControllerWhenTheChangeNeedsIt) {
  FakeFleet fleet(serving, {"n4"});
  fleet.make_configless("n3");
  fleet.make_configless("n4");
  const auto plan = plan_for(fleet, fleet_conf("n[1-4]", "SlurmctldParameters=enable_configless\n"));
  EXPECT_THAT(main_steps(plan.steps),
              ElementsAre("stop slurmctld ctl", "stop slurmd n[1-3]", "switch ctl,n[1-2]",
                          "start slurmctld ctl", "start slurmd n[1-4]"));
}

TEST(Plan, ReportsAStaleLocalFileOnAConfiglessNodeAndPushesNothing) {
  FakeFleet fleet(serving);
  fleet.make_configless("n3");
  fleet.files("n3")[conf_path] = "ClusterName=sample\nSlurmctldHost=sample0\n";
  const auto plan = plan_for(fleet, serving);
  EXPECT_EQ(plan.method, Method::none);
  ASSERT_EQ(plan.drift.size(), 1U);
  EXPECT_THAT(plan.drift[0].hosts, ElementsAre("n3"));
  EXPECT_THAT(plan.drift[0].files[0].what, HasSubstr("remove it"));
}

TEST(Plan, DrainsDynamicNodesWhileTheirSlurmdIsStopped) {
  FakeFleet fleet(base);
  fleet.add_dynamic("dyn");
  const auto plan = plan_for(fleet, tuned);
  EXPECT_THAT(plan.hold.nodes, ElementsAre("dyn"));
  EXPECT_TRUE(plan.hazards.empty());
}

TEST(Plan, NeverCallsOnAPoweredDownNode) {
  const std::string cloud =
      base +
      "NodeName=cloud1 State=CLOUD\nSuspendProgram=/bin/true\nResumeProgram=/bin/true\nSuspendTime=60\n";
  FakeFleet fleet(cloud);
  EXPECT_THAT(refusals(plan_for(fleet, cloud + "MaxJobCount=5000\n")), IsEmpty());
  EXPECT_THAT(fleet.contacted, ElementsAre("ctl", "n1", "n2", "n3"));
}

TEST(Plan, BringsADeadNodeUpToDateLaterWithoutTouchingTheRest) {
  FakeFleet fleet(base);
  fleet.hosts["n3"].reachable = false;
  fleet.slurm.nodes["n3"].down = true;
  const auto plan = plan_for(fleet, tuned);
  EXPECT_THAT(plan.skipped_hosts(), ElementsAre("n3"));
  EXPECT_EQ(carry_out(fleet, plan).status, rollout::Run::Status::applied);
  fleet.hosts["n3"].reachable = true;
  const auto later = plan_for(fleet, tuned);
  EXPECT_THAT(main_steps(later.steps), ElementsAre("stop slurmd n3", "switch n3", "start slurmd n3"));
  EXPECT_THAT(later.drift.at(0).files.at(0).patch,
              HasSubstr("-PartitionName=main Nodes=n[1-3] Default=YES MaxTime=60"));
}

TEST(Plan, SeesThatTheControllersFileWasEditedInPlace) {
  FakeFleet fleet(base);
  fleet.submit("main", "n3");
  fleet.files("ctl")[conf_path] = fleet_conf("n[1-2]");
  const auto plan = plan_for(fleet, fleet_conf("n[1-2]"));
  EXPECT_EQ(plan.method, Method::stop_start);
  EXPECT_THAT(plan.changes, Not(IsEmpty()));
  EXPECT_THAT(refusals(plan), ElementsAre("job-loss"));
  EXPECT_FALSE(plan.reversible);
}

TEST(Plan, WithoutCopyingVerifiesThenActivatesOnce) {
  FakeFleet fleet(base);
  for (const char* host : {"ctl", "n1", "n2"}) fleet.files(host)[conf_path] = tuned;
  EXPECT_THAT(findings_text(plan_for(fleet, tuned, {.copy = false})),
              HasSubstr("n3: slurm.conf is not the new file"));
  fleet.files("n3")[conf_path] = tuned;
  const auto plan = plan_for(fleet, tuned, {.copy = false});
  EXPECT_FALSE(plan.has_step(rollout::Step::Action::switch_files));
  carry_out(fleet, plan);
  EXPECT_EQ(fleet.slurm.conf, tuned);
  EXPECT_EQ(plan_for(fleet, tuned, {.copy = false}).method, Method::none);
}

TEST(Plan, CountsAFileThatIsLeftOnTheHostsAsPartOfTheNewConfiguration) {
  FakeFleet fleet(base);
  for (const char* host : {"ctl", "n1"}) fleet.files(host)["/etc/slurm/cgroup.conf"] = "ConstrainCores=yes\n";
  const auto kept = plan_for(fleet, base);
  EXPECT_THAT(kept.changes, IsEmpty());
  EXPECT_THAT(findings_text(kept), HasSubstr("ctl,n1: cgroup.conf is not among the new files"));
  const auto pruned = plan_for(fleet, base, {.prune = true});
  EXPECT_THAT(pruned.changes, Not(IsEmpty()));
  EXPECT_THAT(main_steps(pruned.steps), Contains("switch ctl,n1"));
}

TEST(Plan, NeverReadsTheDatabasePassword) {
  FakeFleet fleet(base);
  fleet.saboteur = [](const std::string&, const remote::Op& op) {
    EXPECT_THAT(op.words, Not(Contains(HasSubstr("slurmdbd.conf"))));
    return Fault::none;
  };
  EXPECT_EQ(plan_for(fleet, tuned).method, Method::stop_start);
}

TEST(Plan, RunsNoSlurmProgramWithoutAHealthCheck) {
  FakeFleet fleet(base);
  const auto plan = plan_for(fleet, tuned, {.fleet = {.strategy = "auto"}, .ask_slurm = false});
  EXPECT_EQ(carry_out(fleet, plan).status, rollout::Run::Status::applied);
  EXPECT_THAT(fleet.programs, testing::Each("df"));
  EXPECT_THAT(plan.skipped_guards, Contains("hardware"));
}

TEST(Plan, DerivesItsDeadlinesFromTheShorterSlurmdTimeout) {
  FakeFleet fleet(base + "SlurmdTimeout=120\n");
  EXPECT_EQ(plan_for(fleet, base + "SlurmdTimeout=600\n").barrier, remote::Seconds{30});
  EXPECT_EQ(plan_for(fleet, base, {.timeout = remote::Seconds{7}}).barrier, remote::Seconds{7});
}

}  // namespace
}  // namespace confc::test
