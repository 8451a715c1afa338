#include <filesystem>

#include <gmock/gmock.h>

#include "rollout/guards/guard.h"
#include "tests/rollout/fake/drive.h"
#include "tests/support/folder.h"

namespace confc::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string usual = fleet_conf();
const std::string harmless = usual + "MaxJobCount=5000\n";

// The guard refuses, names its flag, and yields to it.
void expect_overridable(FakeFleet& fleet, const std::string& conf, const std::string& guard,
                        const std::string& flag) {
  const auto plan = plan_for(fleet, conf);
  EXPECT_THAT(refusals(plan), Contains(guard)) << findings_text(plan);
  EXPECT_THAT(findings_text(plan), HasSubstr(flag));
  EXPECT_THAT(refusals(plan_for(fleet, conf, {.overrides = {flag}})), Not(Contains(guard)));
}

TEST(Guards, EachRefusalHasItsOwnOverride) {
  FakeFleet fleet(usual, {"ctl2"});
  expect_overridable(fleet, usual + "NoSuchKey=1\n", "lint", "--allow-lint-errors");
  expect_overridable(fleet, edited(usual, "=lab", "=other"), "cluster-name", "--allow-cluster-rename");
  expect_overridable(fleet, edited(usual, "/var/lib/slurm", "/srv"), "state-location", "--allow-state-move");
  expect_overridable(fleet, edited(usual, "=1000", "=1001"), "hardware", "--allow-missing-hardware");
  expect_overridable(fleet, edited(usual, "CPUs=2", "CPUs=4"), "hardware", "--allow-missing-hardware");
  expect_overridable(fleet, edited(usual, "Host=ctl", "Host=ctl2"), "controller-move",
                     "--allow-controller-move");
  fleet.hosts["n2"].free_kb = 8;
  expect_overridable(fleet, harmless, "disk-space", "--allow-low-disk");
  fleet.files("n1")[conf_path] = edited(usual, "=lab", "=elsewhere");
  expect_overridable(fleet, harmless, "foreign-hosts", "--allow-foreign-hosts");
  fleet.stop("ctl", "slurmctld");
  expect_overridable(fleet, harmless, "controller-down", "--allow-controller-down");
}

TEST(Guards, ADaemonThatCouldNotStartAgainIsNotStopped) {
  for (const std::string state : {"masked", "not-found", "bad-setting"}) {
    FakeFleet fleet(usual);
    fleet.hosts["n2"].units["slurmd"].load_state = state;
    const auto plan = plan_for(fleet, harmless);
    EXPECT_THAT(refusals(plan), ElementsAre("services"));
    EXPECT_THAT(findings_text(plan), HasSubstr("its unit is " + state));
    fleet.stop("n2", "slurmd");
    EXPECT_THAT(refusals(plan_for(fleet, harmless)), Not(Contains("services")));
  }
}

TEST(Guards, AHostThatCannotRefuseCallsIsNamedWhileItHasJobs) {
  for (const std::string host : {"ctl", "n1"}) {
    FakeFleet fleet(usual);
    fleet.hosts[host].has_nft = false;
    EXPECT_THAT(warnings(plan_for(fleet, harmless)), IsEmpty());
    fleet.submit("main", "n1");
    EXPECT_THAT(warnings(plan_for(fleet, harmless)), ElementsAre("cut-calls")) << host;
  }
}

TEST(Guards, LintIsForTheFleetsOwnRelease) {
  FakeFleet fleet(usual);
  const std::string conf = usual + "HashPlugin=hash/k12\n";
  EXPECT_THAT(refusals(plan_for(fleet, conf)), Contains("lint"));
  fleet.version = "24.11.5";
  EXPECT_THAT(refusals(plan_for(fleet, conf)), Not(Contains("lint")));
}

TEST(Guards, HardwareIsNotHeldAgainstOverridesOrNodesAlreadyOut) {
  FakeFleet fleet(usual);
  EXPECT_THAT(
      refusals(plan_for(fleet, edited(usual, "=1000", "=4000") + "SlurmdParameters=config_overrides\n")),
      IsEmpty());
  fleet.hosts["n2"].memory = 900;
  fleet.slurm.register_node("n2", 900, 1);
  const auto plan = plan_for(fleet, harmless);
  EXPECT_THAT(warnings(plan), ElementsAre("hardware"));
  EXPECT_EQ(carry_out(fleet, plan).status, rollout::Run::Status::applied);
}

TEST(Guards, AnUnreachableHostBlocksUnlessExcusedOrAllowed) {
  FakeFleet fleet(usual);
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n[1-4]"))), IsEmpty());
  EXPECT_THAT(refusals(plan_for(fleet, harmless, {.nodes = "n[1-3],typo"})), ElementsAre("unreachable"));
  EXPECT_THAT(findings_text(plan_for(fleet, harmless, {.nodes = "n[1-3],typo"})),
              HasSubstr("has no node typo"));
  fleet.hosts["n3"].reachable = false;
  EXPECT_THAT(findings_text(plan_for(fleet, harmless)), HasSubstr("--max-unreachable 1"));
  EXPECT_THAT(refusals(plan_for(fleet, harmless, {.fleet = {.max_unreachable = 1}})), IsEmpty());
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n[1-2]"))), IsEmpty());
}

TEST(Guards, AnExternalNodeNeedNotAnswer) {
  FakeFleet fleet(usual);
  fleet.version = "25.05.1";
  fleet.hosts["n3"].reachable = false;
  const std::string conf =
      edited(fleet_conf("n[1-2]"), "PartitionName", "NodeName=n3 State=EXTERNAL\nPartitionName");
  EXPECT_THAT(refusals(plan_for(fleet, conf)), IsEmpty());
}

TEST(Guards, LiveNodesLeftOutAreARisk) {
  FakeFleet fleet(usual);
  fleet.slurm.nodes["n3"].down = true;
  EXPECT_THAT(findings_text(plan_for(fleet, harmless, {.nodes = "n1"})),
              HasSubstr("the live nodes n2 on the old files"));
}

TEST(Guards, ALockedHostRefuses) {
  FakeFleet fleet(usual);
  fleet.hosts["ctl"].session = FakeFleet::Session{};
  EXPECT_THAT(refusals(plan_for(fleet, harmless)), ElementsAre("locked"));
}

TEST(Guards, AHostWhoseSystemdDoesNotAnswerIsNotTakenForOneWithoutDaemons) {
  FakeFleet fleet(usual);
  fleet.saboteur = [](const std::string& host, const remote::Op& op) {
    return host == "n2" && op.verb == remote::Verb::daemon ? Fault::fail : Fault::none;
  };
  EXPECT_THAT(refusals(plan_for(fleet, harmless)), ElementsAre("services"));
}

TEST(JobLoss, FewerGpusEndTheJobsOnThoseNodes) {
  const auto with_gpus = [](const char* count) {
    return edited(usual, "CPUs=2", std::string("CPUs=2 Gres=gpu:") + count) + "GresTypes=gpu\n";
  };
  FakeFleet fleet(with_gpus("3"));
  fleet.submit("main", "n1");
  EXPECT_THAT(refusals(plan_for(fleet, with_gpus("2"))), Contains("job-loss"));
}

TEST(Guards, AreAllDocumented) {
  std::string manual;
  for (const auto& page : std::filesystem::directory_iterator(repository_path("docs"))) {
    if (page.path().string().ends_with("rollout.md") || page.path().stem() == "rehearsal")
      manual += read_file(page.path());
  }
  for (const rollout::Guard* guard : rollout::all_guards()) {
    for (const std::string& word : {"`" + std::string(guard->name) + "`", std::string(guard->override_flag)})
      EXPECT_NE(manual.find(word), std::string::npos) << word;
  }
}

std::vector<std::string> ids_at_risk(const rollout::Plan& plan) {
  std::vector<std::string> ids;
  for (const rollout::JobRisk& risk : plan.at_risk) ids.push_back(risk.job.id);
  return ids;
}

TEST(JobLoss, ADrainDoesNotWaitForAJobThatSlurmHolds) {
  FakeFleet fleet(usual + "PartitionName=short Nodes=n1\n");
  fleet.submit("short").reason = "launch failed requeued held";
  EXPECT_THAT(findings_text(plan_for(fleet, usual, {.drain = true})), HasSubstr("Draining is not enough"));
}

TEST(JobLoss, ARemovedNodeEndsJobsThatUseOrRequireIt) {
  FakeFleet fleet(usual);
  fleet.submit("main", "n1");
  fleet.submit("main", "n[2-3]");
  fleet.submit("main").required_nodes = "n3";
  fleet.submit("main").excluded_nodes = "n3";
  fleet.submit("main", "n3").state = "COMPLETED";
  EXPECT_THAT(ids_at_risk(plan_for(fleet, fleet_conf("n[1-2]"))), ElementsAre("2", "3"));
  expect_overridable(fleet, fleet_conf("n[1-2]"), "job-loss", "--allow-job-loss");
  EXPECT_THAT(findings_text(plan_for(fleet, fleet_conf("n[1-2]"), {.drain = true})),
              HasSubstr("would end job 3 Draining is not enough"));
}

TEST(JobLoss, ChangedCoresOrADownStateEndJobsOnThoseNodesOnly) {
  FakeFleet fleet(usual);
  fleet.submit("main", "n1");
  fleet.submit("main", "n3");
  const auto with_n3 = [](const std::string& settings) {
    return edited(usual, "NodeName=n[1-3] ",
                  "NodeName=n3 RealMemory=1000 " + settings + "\nNodeName=n[1-2] ");
  };
  EXPECT_THAT(ids_at_risk(plan_for(fleet, with_n3("CPUs=1"))), ElementsAre("2"));
  EXPECT_THAT(ids_at_risk(plan_for(fleet, with_n3("CPUs=2 State=DOWN"))), ElementsAre("2"));
  EXPECT_THAT(ids_at_risk(plan_for(fleet, edited(usual, "cons_tres", "linear"))), ElementsAre("1", "2"));
}

TEST(JobLoss, AnyRunningJobMayNameARemovedPartitionUntilItIsClosed) {
  FakeFleet fleet(usual + "PartitionName=short Nodes=n3\n");
  fleet.submit("main", "n1");
  fleet.submit("main");
  fleet.submit("main").partitions.emplace_back("short");
  EXPECT_THAT(ids_at_risk(plan_for(fleet, usual)), ElementsAre("1", "3"));
  EXPECT_THAT(findings_text(plan_for(fleet, usual)), HasSubstr("State=INACTIVE Hidden=YES"));
  fleet.slurm.partitions["short"] = "INACTIVE";
  EXPECT_THAT(ids_at_risk(plan_for(fleet, usual)), ElementsAre("3"));
}

TEST(JobLoss, APartitionMadeByScontrolWouldVanish) {
  FakeFleet fleet(usual);
  fleet.slurm.partitions["adhoc"] = "UP";
  fleet.submit("adhoc");
  EXPECT_THAT(ids_at_risk(plan_for(fleet, harmless)), ElementsAre("1"));
}

TEST(JobLoss, AnUnreadQueueNeedsLeave) {
  FakeFleet fleet(usual);
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n[1-2]"), {.ask_slurm = false})), ElementsAre("job-loss"));
  EXPECT_THAT(refusals(plan_for(fleet, fleet_conf("n[1-2]"))), IsEmpty());
}

TEST(JobLoss, StrandedJobsAreThoseThatOnlyTheChangeKeepsFromStarting) {
  live::Snapshot live;
  for (const std::uint64_t memory : {900, 100, 2000}) {
    live.jobs.push_back(
        {.id = std::to_string(memory), .partitions = {"main"}, .request = {.memory = memory}});
  }
  const auto stranded = rollout::stranded_jobs(parsed(usual), parsed(edited(usual, "=1000", "=500")), live);
  ASSERT_EQ(stranded.size(), 1U);
  EXPECT_EQ(stranded[0].job.id, "900");
}

}  // namespace
}  // namespace confc::test
