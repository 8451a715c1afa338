#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "rollout/rehearse/edits.h"
#include "rollout/rehearse/test_jobs.h"
#include "tests/rollout/fake/drive.h"

// What a plan makes of the controller's report. tests/fleet has the real slurmctld.
namespace confc::test {
namespace {

using rollout::Rehearsal;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// What one side's slurmctld says.
struct ScriptedCopy {
  std::string jobs;
  std::string nodes = "idle|n[1-3]|none";
  std::string reservations = "No reservations in the system";
  remote::Answer sbatch{0, "Submitted batch job 99"};
  std::string log;
  bool dies = false;
};

struct ScriptedStage {
  ScriptedCopy before;
  ScriptedCopy after;

  std::string report(const std::string& mark) const {
    std::string text;
    const auto part = [&](const std::string& name, const std::string& said, int status = 0) {
      text += fmt::format("{}\n{} {} {}\n", said, mark, name, status);
    };
    part("user", "alice");
    part("saved", "at noon.");
    part("stage", "");
    for (const auto& [side, copy] : {std::pair{std::string("old."), before}, {"new.", after}}) {
      part(side + "ready", "");
      if (!copy.dies) {
        part(side + "nodes", copy.nodes);
        part(side + "jobs", copy.jobs);
        part(side + "reservations", copy.reservations);
        part(side + "test0", copy.sbatch.text, copy.sbatch.status);
        part(side + "asked", "");
      }
      part(side + "ended", "", copy.dies ? 1 : 137);
      part(side + "log", copy.log);
    }
    part("end", "");
    return text;
  }
};

class RehearsingFleet : public FakeFleet {
 public:
  using FakeFleet::FakeFleet;

  std::vector<remote::Reply> exchange(const std::vector<remote::Order>& orders,
                                      remote::Seconds limit) override {
    if (orders.size() != 1 || orders[0].ops.empty() || orders[0].ops[0].verb != remote::Verb::interpret)
      return FakeFleet::exchange(orders, limit);
    const std::string& request = requests.emplace_back(*orders[0].ops[0].bytes);
    if (reply) return {*reply};
    const ScriptedStage& played = requests.size() > 1 && again ? *again : stage;
    return {{.answers = {{0, played.report(std::string(split(request, "'")[1])).substr(0, cut_after)}}}};
  }

  ScriptedStage stage;
  std::optional<ScriptedStage> again;  // for each attempt after the first
  std::optional<remote::Reply> reply;
  std::size_t cut_after = std::string::npos;
  std::vector<std::string> requests;
};

const std::string one_partition = fleet_conf();
const std::string two_partitions = one_partition + "PartitionName=b Nodes=n[1-3]\n";
const std::string small_edit = one_partition + "KillWait=40\n";

std::vector<std::string> feared(const rollout::Plan& plan) {
  std::vector<std::string> ids;
  for (const rollout::JobRisk& risk : plan.at_risk) ids.push_back(risk.job.id);
  return ids;
}

TEST(Rehearsal, RefusesInTheWordsOfACopyThatDies) {
  RehearsingFleet fleet(one_partition);
  fleet.stage.after = {.log =
                           "slurmctld: error: Could not open trigger state file\n"
                           "[2026-03-01T12:00:00.000] error: cannot use StoragePass=hunter2\n"
                           "slurmctld: fatal: failed to initialize job_submit plugin",
                       .dies = true};
  const auto plan = plan_for(fleet, small_edit);
  EXPECT_THAT(refusals(plan), ElementsAre("rehearsal"));
  EXPECT_THAT(findings_text(plan), HasSubstr("fatal: failed to initialize job_submit plugin"));
  EXPECT_THAT(findings_text(plan), Not(testing::AnyOf(HasSubstr("hunter2"), HasSubstr("trigger"))));
  EXPECT_FALSE(plan_for(fleet, small_edit, {.overrides = {"--allow-failed-rehearsal"}}).refused());
  EXPECT_FALSE(plan_for(fleet, small_edit, {.rehearse = false}).refused());
  EXPECT_EQ(fleet.requests.size(), 2U);
}

TEST(Rehearsal, IsNotMadeWhereNothingChanges) {
  RehearsingFleet fleet(one_partition);
  EXPECT_EQ(plan_for(fleet, one_partition).rehearsal.outcome, Rehearsal::Outcome::not_needed);
  EXPECT_THAT(fleet.requests, IsEmpty());
}

TEST(Rehearsal, ThatFailsIsNeverTakenForNoHarm) {
  for (const remote::Reply& reply :
       std::vector<remote::Reply>{{.answers = {{0, ""}}},
                                  {.answers = {{139, "Segmentation fault\n"}}},
                                  {remote::Reply::State::timed_out, {}, "no answer"}}) {
    RehearsingFleet fleet(one_partition);
    fleet.reply = reply;
    EXPECT_THAT(refusals(plan_for(fleet, small_edit)), ElementsAre("rehearsal"));
  }
  RehearsingFleet fleet(one_partition);
  for (fleet.cut_after = 0; fleet.cut_after + 8 < fleet.stage.report("0123456789abcdef").size();
       fleet.cut_after += 53)
    EXPECT_THAT(refusals(plan_for(fleet, small_edit)), ElementsAre("rehearsal")) << fleet.cut_after;
  fleet.cut_after = std::string::npos;
  fleet.stage.after.jobs = "slurm_load_jobs error: Socket timed out";
  EXPECT_THAT(findings_text(plan_for(fleet, small_edit)), HasSubstr("could not be made on ctl: `squeue`"));
}

TEST(Rehearsal, LetsBrokenOldFilesBeMended) {
  RehearsingFleet fleet(one_partition);
  fleet.submit("main", "n1");
  fleet.stage = {.before = {.log = "fatal: broken", .dies = true}, .after = {.jobs = "1|1|RUNNING|5|None"}};
  const auto plan = plan_for(fleet, small_edit);
  EXPECT_THAT(refusals(plan), IsEmpty());
  EXPECT_EQ(plan.rehearsal.old_fault, "fatal: broken");
  fleet.stage.after.jobs = "1|1|NODE_FAIL|5|NodeDown";
  EXPECT_THAT(refusals(plan_for(fleet, small_edit)), ElementsAre("job-loss"));
}

TEST(Rehearsal, FindsLossesThatNoRuleKnows) {
  RehearsingFleet fleet(one_partition);
  for (const char* nodes : {"n1", "n2", "", "", "n3"}) fleet.submit("main", nodes);
  fleet.slurm.jobs.back().state = "CANCELLED";
  fleet.stage.before.jobs =
      "1|1|RUNNING|5|None\n2|2|RUNNING|5|None\n3|3|PENDING|5|Priority\n4|4|PENDING|5|None\n5|5|RUNNING|5|"
      "None";
  fleet.stage.after.jobs = "1|1|PENDING|5|BeginTime\n2|2|RUNNING|5|None\n4|4|PENDING|0|JobHeldAdmin";
  fleet.stage.after.nodes = "idle|n1|none\ndrained*|n2|Low | memory";
  const auto plan = plan_for(fleet, small_edit);
  EXPECT_THAT(refusals(plan), ElementsAre("job-loss"));
  EXPECT_THAT(feared(plan), ElementsAre("1", "3"));
  EXPECT_EQ(plan.at_risk[0].why, "in the rehearsal it is requeued");
  ASSERT_EQ(plan.stranded.size(), 1U);
  EXPECT_EQ(plan.stranded[0].job.id, "4");
  ASSERT_EQ(plan.rehearsal.lost_nodes.size(), 2U);
  EXPECT_EQ(plan.rehearsal.lost_nodes[0].fate, "drained (Low | memory)");
  EXPECT_FALSE(plan_for(fleet, small_edit, {.overrides = {"--allow-job-loss"}}).refused());
}

TEST(Rehearsal, SparesOnlyTheFearedJobsThatItSawSurvive) {
  RehearsingFleet fleet(two_partitions);
  fleet.submit("main", "n1");
  fleet.submit("main", "n2");
  fleet.stage.before.jobs = fleet.stage.after.jobs = "1|1|RUNNING|5|None";
  EXPECT_THAT(feared(plan_for(fleet, one_partition)), ElementsAre("2"));
  ASSERT_EQ(fleet.requests.size(), 2U);
  EXPECT_THAT(fleet.requests.back(), HasSubstr("stale='at noon.'"));

  fleet.stage.before.jobs = fleet.stage.after.jobs = "1|1|RUNNING|5|None\n2|2|RUNNING|5|None";
  EXPECT_THAT(feared(plan_for(fleet, one_partition, {.drain = true})), ElementsAre("1", "2"));
  // The copy reaches no node, so it cannot see that the steps keep the old port.
  EXPECT_THAT(feared(plan_for(fleet, two_partitions + "SlurmdPort=7000\n")), ElementsAre("1", "2"));
  EXPECT_THAT(feared(plan_for(fleet, edited(two_partitions, "CPUs=2", "CPUs=1"))), IsEmpty());
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, one_partition)).status, rollout::Run::Status::applied);
}

TEST(Rehearsal, ReportsAPurgedReservationToItsGuard) {
  RehearsingFleet fleet(one_partition);
  fleet.slurm.reservations = "ReservationName=course Nodes=n1 EndTime=9000 Flags=SPEC_NODES State=INACTIVE\n";
  fleet.stage.before.reservations = fleet.slurm.reservations;
  EXPECT_THAT(findings_text(plan_for(fleet, small_edit)),
              HasSubstr("reservations: reservation course is purged"));
}

TEST(Rehearsal, RefusesARejectionUnlessTheChangeSaysSo) {
  RehearsingFleet fleet(one_partition);
  fleet.stage.after.sbatch = {1, "sbatch: error: Batch job submission failed: Invalid qos specification"};
  EXPECT_THAT(findings_text(plan_for(fleet, small_edit)),
              HasSubstr("partition main: Invalid qos specification"));
  EXPECT_THAT(refusals(plan_for(fleet, edited(one_partition, "YES", "YES AllowGroups=root"))),
              Contains("test-jobs"));
  EXPECT_THAT(refusals(plan_for(fleet, edited(one_partition, "YES", "YES DenyQos=normal"))),
              Not(Contains("test-jobs")));
  fleet.stage.before.sbatch = fleet.stage.after.sbatch;
  EXPECT_THAT(refusals(plan_for(fleet, small_edit)), IsEmpty());
}

TEST(Rehearsal, ListsEachNewKindOfErrorOnce) {
  RehearsingFleet fleet(one_partition);
  fleet.stage.before.log = "error: old trouble with JobId=1";
  fleet.stage.after.log =
      "error: old trouble with JobId=2\nerror: bad JobId=3\nerror: bad JobId=4\n"
      "error: connect: Network is unreachable";
  EXPECT_THAT(plan_for(fleet, small_edit).rehearsal.new_errors, ElementsAre("bad JobId=3"));
}

TEST(Rehearsal, IsMadeAgainWithoutTheJobsThatADrainWillEnd) {
  RehearsingFleet fleet(one_partition);
  fleet.submit("main", "n1");
  fleet.stage.after = {.log = "fatal: Incomplete job state save file", .dies = true};
  fleet.again.emplace();
  const auto plan = plan_for(fleet, edited(one_partition, "cons_tres", "linear"), {.drain = true});
  EXPECT_THAT(refusals(plan), IsEmpty());
  EXPECT_THAT(feared(plan), ElementsAre("1"));
  EXPECT_THAT(fleet.requests.back(), HasSubstr("without_jobs=1"));
}

TEST(RehearsalEdits, HoldLaunchesTakeOutTheDatabaseAndHastenTheScheduler) {
  const Cluster& cluster = parsed(
      "AccountingStorageType=accounting_storage/slurmdbd\nSchedulerParameters=defer\n"
      "PartitionName=a qos=\"gold\" MaxTime=5 AllowQos=gold # ours\n");
  EXPECT_EQ(
      rollout::staged_texts(*parsed("PrologSlurmctld=/own\n").config, {.schedules = true}).at("slurm.conf"),
      "\n\n\nPrologSlurmctld=/dev/endless-prolog\n\n\nSchedulerParameters=sched_interval=1\n");
  EXPECT_EQ(
      rollout::staged_texts(*cluster.config, {.without_database = true, .schedules = true}).at("slurm.conf"),
      "\nSchedulerParameters=\"sched_interval=1,defer\"\nPartitionName=a  MaxTime=5  # ours\n"
      "\n\nPrologSlurmctld=/dev/endless-prolog\n");
}

TEST(TypicalJobs, AreReadAsPlaceReadsThem) {
  const auto read = [](const std::string& lines) {
    const MemoryFileSystem files({{"/site/.confc.yaml", "typical_jobs: jobs.txt\ntest_user: bob\n"},
                                  {"/site/jobs.txt", lines},
                                  {"/site/a.sh", "#!/bin/sh\n#SBATCH -p gpu\n"}});
    return rollout::read_site_jobs(files, workspace::find_project(files, "/site").value(), Release::v24_11);
  };
  const auto site = read("# ours\r\nat=5 srun -N2 -J 'a b' hostname -f\r\n\r\nsbatch -t5 a.sh\r\n").value();
  EXPECT_EQ(site.user, "bob");
  ASSERT_EQ(site.typical.size(), 2U);
  EXPECT_THAT(site.typical[0].options, ElementsAre("-N2", "-J", "a b"));
  EXPECT_THAT(site.typical[1].options, ElementsAre("-t5"));
  EXPECT_THAT(site.typical[1].partitions, ElementsAre("gpu"));
  EXPECT_EQ(site.typical[1].script, "#!/bin/sh\n#SBATCH -p gpu\n");
  EXPECT_THAT(to_string(read("-N1\n--nodez=2\n").error()), HasSubstr("/site/jobs.txt:2"));
}

}  // namespace
}  // namespace confc::test
