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
const rollout::RunOptions least{.fleet = {.strategy = "auto"}};

TEST(Plan, StopsAndStartsInOrderAndOnlyReads) {
  FakeFleet fleet(base, {"login"});
  const auto disks = fleet.disks;
  const auto plan = plan_for(fleet, tuned, {.fleet = {.extra_hosts = "login"}});
  EXPECT_THAT(main_steps(plan.waves),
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
  EXPECT_THAT(main_steps(plan_for(fleet, tuned, least).waves),
              ElementsAre("switch ctl,n[1-3]", "reconfigure ctl"));
  EXPECT_EQ(plan_for(fleet, base + "# a comment\n", least).method, Method::reconfigure);
  EXPECT_EQ(plan_for(fleet, fleet_conf("n[1-4]"), least).method, Method::stop_start);
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n[1-4]"), {.fleet = {.strategy = "reconfigure"}})),
              ElementsAre("strategy"));
  fleet.version = "24.11.5";
  EXPECT_THAT(main_steps(plan_for(fleet, fleet_conf("n[1-4]"), least).waves),
              ElementsAre("switch ctl,n[1-4]", "reconfigure ctl", "start slurmd n4"));
}

TEST(Plan, StartsAddedNodesAndOnlyStopsRemovedOnes) {
  FakeFleet fleet(base, {"n4"});
  EXPECT_THAT(main_steps(plan_for(fleet, fleet_conf("n[2-4]")).waves),
              testing::IsSupersetOf({"stop slurmd n[1-3]", "start slurmd n[2-4]"}));
}

TEST(Plan, ChangesReservedCpusOnBothSidesBeforeANodeRegisters) {
  FakeFleet fleet(serving);
  fleet.make_configless("n3");
  EXPECT_THAT(main_steps(plan_for(fleet, edited(serving, "CPUs=2", "CPUs=2 CpuSpecList=1"), least).waves),
              ElementsAre("stop slurmctld ctl", "stop slurmd n[1-3]", "switch ctl,n[1-2]",
                          "start slurmctld ctl", "start slurmd n[1-3]"));
}

TEST(Plan, LeavesAStoppedSlurmdStopped) {
  FakeFleet fleet(base);
  fleet.stop("n2", "slurmd");
  EXPECT_THAT(main_steps(plan_for(fleet, tuned).waves),
              testing::IsSupersetOf({"switch ctl,n[1-3]", "start slurmd n[1,3]"}));
}

TEST(Plan, StopsBackupsFirstAndStartsThemLast) {
  FakeFleet fleet(with_backup);
  const auto plan = plan_for(fleet, with_backup + "MaxJobCount=5000\n");
  EXPECT_THAT(main_steps(plan.waves),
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
  EXPECT_EQ(plan.find<rollout::AwaitController>()->takeover, "1");
  EXPECT_THAT(main_steps(plan.waves),
              ElementsAre("stop slurmctld spare", "stop slurmd n[1-3]", "switch ctl,n[1-3],spare",
                          "start slurmctld spare", "start slurmd n[1-3]"));
}

TEST(Plan, ServesConfiglessNodesByReconfigure) {
  FakeFleet fleet(serving);
  fleet.make_configless("n3");
  const auto plan = plan_for(fleet, edited(serving, "Default=YES", "Default=YES MaxTime=60"));
  EXPECT_THAT(main_steps(plan.waves),
              ElementsAre("stop slurmctld ctl", "stop slurmd n[1-2]", "switch ctl,n[1-2]",
                          "start slurmctld ctl", "start slurmd n[1-2]", "reconfigure ctl"));
  EXPECT_NE(plan.find<rollout::CheckServed>(), nullptr);
  EXPECT_THAT(refusals(plan_for(fleet, base)), Contains("manual-change"));
}

TEST(Plan, RestartsConfiglessNodesAfterTheControllerWhenTheChangeNeedsIt) {
  FakeFleet fleet(serving, {"n4"});
  fleet.make_configless("n3");
  fleet.make_configless("n4");
  const auto plan = plan_for(fleet, fleet_conf("n[1-4]", "SlurmctldParameters=enable_configless\n"));
  EXPECT_THAT(main_steps(plan.waves),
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

TEST(Plan, KeepsJobsOffEveryNodeAndTakesADynamicOneForNoRemoval) {
  FakeFleet fleet(base + "MaxNodeCount=9\n");
  fleet.add_dynamic("dyn");
  const auto plan = plan_for(fleet, tuned + "MaxNodeCount=9\n");
  EXPECT_EQ(plan.find<rollout::Hold>()->nodes, "ALL");
  EXPECT_THAT(plan.find<rollout::Hold>()->partitions, IsEmpty());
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
  EXPECT_THAT(main_steps(later.waves), ElementsAre("stop slurmd n3", "switch n3", "start slurmd n3"));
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
  EXPECT_EQ(plan.find<rollout::SwitchFiles>(), nullptr);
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
  EXPECT_THAT(main_steps(pruned.waves), Contains("switch ctl,n1"));
}

TEST(Plan, WithoutCopyingActivatesAFileThatSlurmsHashDoesNotCover) {
  FakeFleet fleet(base);
  rollout::Intent intent = intent_for(base, {.copy = false});
  intent.files.push_back({"cgroup.conf", "ConstrainCores=yes\n"});
  for (auto& [host, files] : fleet.disks) files["/etc/slurm/cgroup.conf"] = intent.files[1].bytes;
  EXPECT_EQ(plan_for(fleet, intent).method, Method::none) << "it was there when the daemons started";
  fleet.hosts["n2"].files_changed_at = 1500;
  EXPECT_THAT(main_steps(plan_for(fleet, intent).waves), ElementsAre("stop slurmd n2", "start slurmd n2"));
  fleet.hosts["ctl"].files_changed_at = 1500;
  fleet.slurm.time = 2000;
  const auto plan = plan_for(fleet, intent);
  EXPECT_EQ(plan.method, Method::stop_start);
  carry_out(fleet, plan);
  EXPECT_EQ(plan_for(fleet, intent).method, Method::none);
}

TEST(Plan, RestartsNothingForAFileThatNoDaemonHolds) {
  FakeFleet fleet(base);
  const auto with = [](const std::string& name, const std::string& text) {
    rollout::Intent intent = intent_for(base);
    intent.files.push_back({name, text, 0644});
    return intent;
  };
  const auto plan = plan_for(fleet, with("helper.sh", "true\n"));
  EXPECT_EQ(plan.method, Method::files_only);
  EXPECT_EQ(carry_out(fleet, plan).status, rollout::Run::Status::applied);
  EXPECT_THAT(fleet.events, testing::Each(testing::Not(testing::StartsWith("st"))));
  fleet.files("n2")["/etc/slurm/helper.sh"] = "false\n";
  EXPECT_THAT(main_steps(plan_for(fleet, with("helper.sh", "true\n")).waves), ElementsAre("switch n2"));
  EXPECT_EQ(plan_for(fleet, with("plugstack.conf", "optional x.so\n")).method, Method::stop_start);
}

TEST(Plan, RefusesAControllerThatWouldStartWithoutItsState) {
  for (const std::string options : {"-c", "-i", "-Dvc", "-L /log -i"}) {
    FakeFleet fleet(base);
    fleet.hosts["ctl"].units["slurmctld"].options = options;
    EXPECT_THAT(refusals(plan_for(fleet, tuned)), ElementsAre("start-options")) << options;
    EXPECT_THAT(refusals(plan_for(fleet, tuned, least)), ElementsAre("start-options"))
        << "undoing restarts it";
  }
  FakeFleet fleet(base);
  fleet.hosts["ctl"].units["slurmctld"].options = "-L -c -f/etc/slurm/slurm.conf --systemd";
  EXPECT_THAT(refusals(plan_for(fleet, tuned)), IsEmpty());
}

TEST(Plan, ReloadsASlurmdThatARestartWouldRobOfItsJobsOrElseRefuses) {
  FakeFleet fleet(base, {"n4"});
  fleet.hosts["n2"].units["slurmd"].options = "-c";
  fleet.submit("main", "n2");
  EXPECT_THAT(findings_text(plan_for(fleet, fleet_conf("n[1-4]"))), HasSubstr("would end job 1"));
  const auto plan = plan_for(fleet, tuned);
  EXPECT_THAT(main_steps(plan.waves), testing::IsSupersetOf({"stop slurmd n[1,3]", "reconfigure ctl"}));
  EXPECT_EQ(carry_out(fleet, plan).status, rollout::Run::Status::applied);
  EXPECT_EQ(fleet.hosts["n2"].units["slurmd"].conf, tuned);
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, base + "# kills slurmd on n1\n")).status,
            rollout::Run::Status::rolled_back);
  EXPECT_EQ(fleet.hosts["n2"].units["slurmd"].conf, tuned);
  EXPECT_EQ(fleet.slurm.jobs[0].state, "RUNNING");
}

TEST(Plan, AReportedRebootEndsJobsOnlyWhereTheControllerRemembersTheNode) {
  FakeFleet fleet(base);
  fleet.hosts["n2"].units["slurmd"].options = "-b";
  fleet.submit("main", "n2");
  EXPECT_THAT(main_steps(plan_for(fleet, tuned).waves), Contains("stop slurmd n[1-3]"));
  fleet.files("n2")[conf_path] = tuned;
  EXPECT_THAT(refusals(plan_for(fleet, base)), ElementsAre("job-loss")) << "a catch-up";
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
