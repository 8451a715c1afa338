#include "rollout/execute/executor.h"

#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "rollout/make_plan.h"
#include "rollout/plan/saved.h"
#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

using remote::Op;
using remote::Verb;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using RunStatus = rollout::Run::Status;

const std::string first_conf = fleet_conf();
const std::string second_conf = first_conf + "MaxJobCount=5000\n";
const std::string smaller = fleet_conf("n[1-2]");

// Calls `action` once, just before a host is given that verb.
void before(FakeFleet& fleet, const std::string& host, Verb verb, const std::function<void()>& action) {
  fleet.saboteur = [=, done = false](const std::string& name, const Op& op) mutable {
    if (name == host && op.verb == verb && !std::exchange(done, true)) action();
    return Fault::none;
  };
}

TEST(Executor, NamesADeadDaemonHoweverSystemdShowsIt) {
  for (const char* shown :
       {"ActiveState=inactive\nSubState=dead\n", "ActiveState=activating\nSubState=auto-restart\n"}) {
    FakeFleet fleet(first_conf);
    fleet.hosts["n2"].units["slurmd"].dead_as = shown;
    const auto outcome = carry_out(fleet, plan_for(fleet, second_conf + "# kills slurmd on n2\n"));
    EXPECT_EQ(outcome.status, RunStatus::rolled_back);
    EXPECT_THAT(outcome.problems, testing::Contains(HasSubstr("fatal: the file kills it"))) << shown;
  }
}

TEST(Executor, KeepsOneBackupWithOneStampOnEveryHost) {
  FakeFleet fleet(first_conf);
  const auto outcome = carry_out(fleet, plan_for(fleet, second_conf));
  EXPECT_EQ(outcome.run_id, "20270115080000");
  for (const auto& [host, files] : fleet.disks) {
    EXPECT_THAT(files, ElementsAre(testing::Pair(conf_path, second_conf),
                                   testing::Pair(conf_path + ".bak20270115080000", first_conf)));
  }
}

TEST(Executor, ClosesPartitionsAroundTheStopAndRestoresEachState) {
  const std::string more = "PartitionName=other Nodes=ALL\n";
  FakeFleet fleet(first_conf + more);
  fleet.slurm.partitions["other"] = "DOWN";
  const auto plan = plan_for(fleet, smaller + more);
  std::map<std::string, std::string> at_stop;
  before(fleet, "ctl", Verb::stop, [&] { at_stop = fleet.slurm.partitions; });
  EXPECT_EQ(carry_out(fleet, plan).status, RunStatus::applied);
  EXPECT_THAT(at_stop, ElementsAre(testing::Pair("main", "INACTIVE"), testing::Pair("other", "INACTIVE")));
  EXPECT_THAT(fleet.slurm.partitions,
              ElementsAre(testing::Pair("main", "UP"), testing::Pair("other", "DOWN")));
}

TEST(Executor, StopsForAJobThatArrivedAfterThePlan) {
  FakeFleet fleet(first_conf);
  const auto plan = plan_for(fleet, smaller);
  fleet.submit("main", "n3").name = "a|b\nc";
  const auto outcome = carry_out(fleet, plan);
  EXPECT_EQ(outcome.status, RunStatus::unchanged);
  EXPECT_THAT(outcome.problems, ElementsAre(HasSubstr("would now end 1 job: 1 (alice, a|b")));
  EXPECT_THAT(fleet.events, IsEmpty());
  EXPECT_EQ(fleet.slurm.partitions["main"], "UP");
}

TEST(Executor, StopsForAReservationThatWasMadeAfterThePlan) {
  FakeFleet fleet(first_conf + "Licenses=x:2\n");
  const auto plan = plan_for(fleet, first_conf);
  fleet.slurm.reservations = "ReservationName=course Nodes=(null) Licenses=x\n";
  const auto outcome = carry_out(fleet, plan);
  EXPECT_EQ(outcome.status, RunStatus::unchanged);
  EXPECT_THAT(outcome.problems, ElementsAre(HasSubstr("course would be deleted")));
}

TEST(Executor, StopsForAJobWhoseTimeRanOutAfterThePlan) {
  FakeFleet fleet(first_conf + "OverTimeLimit=60\n");
  FakeJob& job = fleet.submit("main", "n1");
  job.time_limit = "10:00";
  job.end_time = fleet.slurm.time + 600;
  const auto plan = plan_for(fleet, first_conf);
  job.end_time = fleet.slurm.time - 1;
  EXPECT_THAT(carry_out(fleet, plan).problems, ElementsAre(HasSubstr("would now end 1 job")));
}

// Presses Ctrl-C at the first wait, and notes how each step ended.
struct ImpatientObserver : rollout::Observer {
  std::vector<std::string> steps;
  bool pressed = false;

  void began(const rollout::Action& step, bool /*undoing*/) override { steps.push_back(step.label); }
  void ended(const std::vector<std::string>& problems, remote::Milliseconds /*time*/) override {
    steps.back() += ": " + join(problems);
  }
  void waiting(const std::string& /*what*/) override { pressed = true; }
  bool interrupted() override { return pressed; }
};

TEST(Executor, ShowsAnInterruptedWaitAsSuchAndUndoesOnlyWhatWasDone) {
  FakeFleet fleet(first_conf);
  fleet.submit("main", "n3");
  ImpatientObserver observer;
  const auto outcome = rollout::execute(plan_for(fleet, smaller, {.drain = true}), fleet, observer,
                                        {"alice@admin", 1'800'000'000});
  EXPECT_THAT(outcome.problems, ElementsAre("interrupted"));
  EXPECT_THAT(observer.steps,
              ElementsAre(HasSubstr("lock"), "drain, and wait for the jobs at risk: interrupted",
                          "reopen what was closed: "));
}

TEST(Executor, DrainsWaitsAndResumesOnlyWhatItDrained) {
  FakeFleet fleet(first_conf);
  fleet.submit("main", "n1");
  fleet.slurm.nodes["n2"].drain_reason = "bad fan";
  const auto plan = plan_for(fleet, edited(first_conf, "CPUs=2", "CPUs=1"), {.drain = true});
  fleet.saboteur = [&](const std::string&, const Op& op) {
    if (fleet.now() > remote::Seconds{600}) fleet.slurm.jobs[0].state = "COMPLETED";
    EXPECT_TRUE(op.verb != Verb::stop || !fleet.slurm.jobs[0].running());
    return Fault::none;
  };
  EXPECT_EQ(carry_out(fleet, plan).status, RunStatus::applied);
  EXPECT_THAT(fleet.slurm.updates,
              testing::IsSupersetOf({"NodeName=n[1,3] State=DRAIN", "NodeName=n[1,3] State=UNDRAIN"}));
  EXPECT_EQ(fleet.slurm.nodes["n2"].drain_reason, "bad fan");
}

TEST(Executor, RefusesAFileThatChangedOrARunThatHappenedSinceThePlan) {
  FakeFleet fleet(first_conf);
  const auto plan = plan_for(fleet, second_conf);
  fleet.files("n2")[conf_path] += "# by hand\n";
  EXPECT_THAT(carry_out(fleet, plan).problems,
              ElementsAre(HasSubstr("n2: /etc/slurm/slurm.conf has changed")));
  fleet.files("n2")[conf_path] = first_conf;
  EXPECT_THAT(carry_out(fleet, plan).problems, ElementsAre(HasSubstr("another rollout")));
  EXPECT_THAT(fleet.events, IsEmpty());
}

TEST(Executor, ShowsTheFatalLineOfADaemonThatDied) {
  FakeFleet fleet(first_conf);
  const auto outcome = carry_out(fleet, plan_for(fleet, first_conf + "# kills slurmd on n2\n"));
  EXPECT_EQ(outcome.status, RunStatus::rolled_back);
  EXPECT_THAT(outcome.problems, ElementsAre("n2: slurmd is not running: fatal: the file kills it"));
}

TEST(Executor, ResumesTheNodesThatTheChangeDrainedButNotAnAdministratorsOwn) {
  FakeFleet fleet(first_conf);
  fleet.slurm.nodes["n2"].drain_reason = "bad fan";
  const auto plan =
      plan_for(fleet, edited(first_conf, "=1000", "=4000"), {.overrides = {"--allow-missing-hardware"}});
  EXPECT_EQ(carry_out(fleet, plan).status, RunStatus::rolled_back);
  EXPECT_EQ(fleet.slurm.nodes["n1"].drain_reason, "");
  EXPECT_EQ(fleet.slurm.nodes["n2"].drain_reason, "bad fan");
}

TEST(Executor, ALostJobIsAFailureButOneThatEndsIsNot) {
  for (const auto& [state, status] :
       {std::pair{"NODE_FAIL", RunStatus::rolled_back}, std::pair{"PENDING", RunStatus::rolled_back},
        std::pair{"COMPLETED", RunStatus::applied}, std::pair{"CANCELLED", RunStatus::applied}}) {
    FakeFleet fleet(first_conf);
    fleet.submit("main", "n1");
    const auto plan = plan_for(fleet, second_conf);
    before(fleet, "ctl", Verb::start, [&fleet, ended = state] { fleet.slurm.jobs[0].state = ended; });
    EXPECT_EQ(carry_out(fleet, plan).status, status) << state;
  }
}

TEST(Executor, KeepsJobsOffAnAddedNodeUntilTheRunHasSucceeded) {
  FakeFleet fleet(first_conf, {"n4"});
  const auto plan = plan_for(fleet, fleet_conf("n[1-4]"));
  fleet.saboteur = [&](const std::string&, const Op& op) {
    EXPECT_TRUE(!fleet.slurm.is_open("n4") || op.verb == Verb::record || op.verb == Verb::release);
    return Fault::none;
  };
  EXPECT_EQ(carry_out(fleet, plan).status, RunStatus::applied);
  EXPECT_TRUE(fleet.slurm.is_open("n4"));
}

// A run that adds n4 and fails, while somebody submits a job that asks for n4.
class WayBack : public testing::Test {
 protected:
  rollout::Outcome run_with(const std::function<Fault(const Op&)>& trouble) {
    const auto plan = plan_for(fleet, fleet_conf("n[1-4]", "# kills slurmd on n2\n"));
    fleet.saboteur = [&](const std::string& host, const Op& op) {
      if (host == "n4" && op.verb == Verb::start) fleet.submit("main").required_nodes = "n4";
      return fleet.slurm.jobs.empty() ? Fault::none : trouble(op);
    };
    return carry_out(fleet, plan);
  }

  static bool asks_queue(const Op& op) { return op.verb == Verb::run && op.words[0] == "squeue"; }

  FakeFleet fleet{first_conf, {"n4"}};
};

TEST_F(WayBack, IsNotTakenOverAJob) {
  const auto outcome = run_with([](const Op&) { return Fault::none; });
  EXPECT_EQ(outcome.status, RunStatus::needs_person);
  EXPECT_THAT(outcome.unsettled.names(), Contains("n2"));
  EXPECT_EQ(fleet.slurm.jobs[0].state, "PENDING");
  EXPECT_EQ(fleet.slurm.partitions["main"], "UP");
  EXPECT_THAT(fleet.slurm.holds, IsEmpty());
  EXPECT_THAT(refusals(plan_for(fleet, *intent_to_roll_back(fleet))), Contains("job-loss"));
}

TEST_F(WayBack, IsNotTakenWhileTheQueueCannotBeRead) {
  for (const Fault fault : {Fault::fail, Fault::hang, Fault::garble, Fault::truncate}) {
    fleet = FakeFleet(first_conf, {"n4"});
    const auto outcome = run_with([&](const Op& op) { return asks_queue(op) ? fault : Fault::none; });
    EXPECT_THAT(outcome.problems, Contains(HasSubstr("not rolled back, because the queue cannot be read")));
    EXPECT_EQ(fleet.slurm.jobs[0].state, "PENDING");
  }
}

TEST_F(WayBack, StartsAControllerThatHasDiedInOrderToAskIt) {
  bool died = false;
  const auto outcome = run_with([&](const Op& op) {
    if (asks_queue(op) && !std::exchange(died, true)) fleet.stop("ctl", "slurmctld");
    return Fault::none;
  });
  EXPECT_THAT(outcome.problems, Contains(HasSubstr("such as job 1: it requires n4")));
  EXPECT_EQ(fleet.slurm.jobs[0].state, "PENDING");
}

TEST(Executor, GoesBackFromAControllerThatNeverAnsweredOnTheNewFiles) {
  FakeFleet fleet(first_conf, {"n4"});
  EXPECT_EQ(carry_out(fleet, plan_for(fleet, fleet_conf("n[1-4]", "# kills slurmctld\n"))).status,
            RunStatus::rolled_back);
  EXPECT_THAT(fleet.slurm.holds, IsEmpty());
}

TEST(Executor, HoldsJobsBackOnceAControllerThatWasDownHasStarted) {
  FakeFleet fleet(first_conf, {"n4"});
  fleet.stop("ctl", "slurmctld");
  const auto plan = plan_for(fleet, fleet_conf("n[1-4]"), {.overrides = {"--allow-controller-down"}});
  std::map<std::string, std::string> holds;
  before(fleet, "n4", Verb::start, [&] { holds = fleet.slurm.holds; });
  EXPECT_EQ(carry_out(fleet, plan).status, RunStatus::applied);
  EXPECT_THAT(holds, ElementsAre(testing::Pair("confc_rollout", "ALL")));
  EXPECT_THAT(fleet.slurm.holds, IsEmpty());
}

TEST(Executor, SaysWhatGoingBackRiskedWhereSlurmWasNotAsked) {
  FakeFleet fleet(first_conf, {"n4"});
  const auto plan = plan_for(fleet, fleet_conf("n[1-4]"), {.ask_slurm = false});
  fleet.saboteur = [](const std::string& host, const Op& op) {
    return host == "n4" && op.verb == Verb::start ? Fault::fail : Fault::none;
  };
  EXPECT_THAT(carry_out(fleet, plan).warnings,
              ElementsAre(HasSubstr("may have ended jobs that came under the new files: n4 removed")));
}

TEST(Executor, StopsNothingBeforePrologsAndEpilogsHaveEnded) {
  for (const auto& [state, reason] :
       {std::pair{"RUNNING", "Prolog"}, {"CONFIGURING", "None"}, {"COMPLETING", "None"}}) {
    FakeFleet fleet(first_conf);
    FakeJob& job = fleet.submit("main", "n[1-2]");
    job.state = state;
    job.reason = reason;
    const auto plan = plan_for(fleet, second_conf);
    FakeFleet endless = fleet;
    const auto outcome = carry_out(endless, plan);
    EXPECT_EQ(outcome.status, RunStatus::unchanged);
    EXPECT_THAT(outcome.problems, ElementsAre(HasSubstr("log of job 1")));
    EXPECT_THAT(endless.slurm.holds, IsEmpty());

    fleet.saboteur = [&](const std::string&, const Op& op) {
      if (fleet.now() > remote::Seconds{20}) job.state = "COMPLETED";
      EXPECT_TRUE(op.verb != Verb::stop || (job.state == "COMPLETED" && !fleet.slurm.is_open("n1")));
      return Fault::none;
    };
    EXPECT_EQ(carry_out(fleet, plan).status, RunStatus::applied) << state;
  }
}

TEST(Executor, ReservesANodeThatPowersUpInPlaceOfDrainingIt) {
  FakeFleet fleet(first_conf);
  fleet.slurm.nodes["n3"].powering_up = true;
  fleet.submit("main", "n3").state = "CONFIGURING";
  const auto plan = plan_for(fleet, smaller, {.drain = true, .drain_timeout = remote::Seconds{60}});
  fleet.saboteur = [&](const std::string&, const Op& op) {
    EXPECT_TRUE(op.words.empty() || op.words[0] != "squeue" || !fleet.slurm.is_open("n3"));
    return Fault::none;
  };
  EXPECT_THAT(carry_out(fleet, plan).problems, ElementsAre(HasSubstr("--drain-timeout ran out")));
  EXPECT_EQ(fleet.slurm.jobs[0].state, "CONFIGURING");
  EXPECT_TRUE(fleet.slurm.is_open("n3"));
}

TEST(Executor, LeavesANodeAsAHealthScriptLeftItMidRun) {
  for (const std::string fate : {"", "# kills slurmd on n1\n"}) {
    FakeFleet fleet(first_conf);
    const auto plan = plan_for(fleet, second_conf + fate);
    before(fleet, "n2", Verb::start, [&] { fleet.slurm.nodes["n2"].drain_reason = "Low disk space"; });
    EXPECT_EQ(carry_out(fleet, plan).status, fate.empty() ? RunStatus::applied : RunStatus::rolled_back);
    EXPECT_EQ(fleet.slurm.nodes["n2"].drain_reason, "Low disk space");
  }
}

TEST(Executor, NamesEveryJobThatWasGivenUp) {
  FakeFleet fleet(first_conf);
  const auto plan = plan_for(fleet, smaller, {.overrides = {"--allow-job-loss"}});
  for (int i = 0; i < 12; ++i) fleet.submit("main", "n3");
  const auto outcome = carry_out(fleet, plan);
  EXPECT_EQ(outcome.status, RunStatus::applied);
  EXPECT_THAT(outcome.warnings,
              testing::IsSupersetOf({"job 1 (alice, job1) ended as NODE_FAIL, as --allow-job-loss permits",
                                     "and 2 more: 11, 12"}));
}

TEST(Executor, PrunesByTheJournalsRunsNewestFirst) {
  FakeFleet fleet(first_conf);
  carry_out(fleet, plan_for(fleet, second_conf));
  carry_out(fleet, plan_for(fleet, first_conf, {.fleet = {.keep_backups = 1}}));
  EXPECT_THAT(fleet.events, Contains("prune n1 /etc/slurm/slurm.conf 1 20270115080001 20270115080000"));
}

TEST(Rollback, UndoesTheLastChangeOrANamedOneAndRemovesWhatItAdded) {
  FakeFleet fleet(first_conf);
  EXPECT_FALSE(intent_to_roll_back(fleet));
  const std::string id = carry_out(fleet, plan_for(fleet, second_conf)).run_id;
  rollout::Intent intent = intent_for(first_conf + "Include more.conf\n");
  intent.files.push_back({"more.conf", "MaxArraySize=9\n"});
  fleet.stop("n1", "slurmd");
  carry_out(fleet, plan_for(fleet, intent));
  carry_out(fleet, plan_for(fleet, first_conf + "# kills slurmctld\n"));

  const auto last = intent_to_roll_back(fleet);
  EXPECT_EQ(last->files.at(0).bytes, second_conf);
  EXPECT_THAT(last->removals, ElementsAre("more.conf"));
  EXPECT_EQ(intent_to_roll_back(fleet, id)->files.at(0).bytes, first_conf);
  EXPECT_THAT(to_string(intent_to_roll_back(fleet, "20200101000000").error()),
              HasSubstr("no run 20200101000000"));
}

TEST(Resume, TakesNeitherOverridesNorCommandsFromTheJournal) {
  FakeFleet fleet(first_conf);
  carry_out(
      fleet,
      plan_for(fleet, second_conf,
               {.fleet = {.before = {"make image"}}, .nodes = "n[1-3]", .overrides = {"--allow-job-loss"}}));
  const auto intent = intent_to_resume(fleet);
  EXPECT_EQ(intent->release, Release::v22_05);
  EXPECT_EQ(intent->options.nodes, "n[1-3]");
  EXPECT_THAT(intent->options.overrides, IsEmpty());
  EXPECT_THAT(intent->options.fleet.before, IsEmpty());
}

TEST(SavedPlan, GoesStaleWithTheFleet) {
  FakeFleet fleet(first_conf);
  const rollout::Intent intent =
      intent_for(smaller + "# caf\xe9\n", {.fleet = {.sudo = true}, .overrides = {"--allow-job-loss"}});
  const auto save = [&](FakeFleet now) {
    const rollout::FleetFacts facts = facts_for(now, intent);
    return rollout::save_plan(facts, rollout::make_plan(facts, intent));
  };
  const std::string text = rollout::encode_plan(save(fleet));
  ASSERT_TRUE(rollout::looks_like_plan(text));
  const rollout::SavedPlan saved = *rollout::decode_plan(text);
  EXPECT_EQ(rollout::encode_plan(saved), text);
  EXPECT_EQ(saved.intent.files[0].bytes, intent.files[0].bytes);
  fleet.submit("main", "n1");
  EXPECT_EQ(rollout::staleness(saved, save(fleet)), "");
  fleet.submit("main", "n3");
  EXPECT_THAT(rollout::staleness(saved, save(fleet)), HasSubstr("jobs that it did not list"));
  fleet.files("n2")[conf_path] += "\n";
  EXPECT_THAT(rollout::staleness(saved, save(fleet)), HasSubstr("changed on n2"));

  EXPECT_THAT(rollout::decode_plan(edited(text, "\"version\": 2", "\"version\": 3")).error().cause,
              HasSubstr("version 3"));
  EXPECT_THAT(rollout::decode_plan(edited(text, "CPUs=2", "CPUs=3")).error().cause, HasSubstr("checksum"));
  for (std::size_t size = 0; size + 2 < text.size(); size += 37)
    EXPECT_FALSE(rollout::decode_plan(text.substr(0, size)));
}

}  // namespace
}  // namespace confc::test
