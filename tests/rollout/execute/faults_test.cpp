// Injects each kind of fault at every op of every step on every host, while users go on submitting jobs, and
// checks how the fleet ends.
#include <algorithm>
#include <cstdlib>
#include <ostream>
#include <span>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/source/text.h"
#include "tests/rollout/fake/drive.h"

namespace confc::test {
namespace {

using Ended = rollout::Run::Status;

struct Scenario {
  const char* name;
  std::string old_conf;
  std::string new_conf;
  rollout::RunOptions options;
  void (*prepare)(FakeFleet&) = [](FakeFleet&) {};
  bool sound = true;  // the new file works
};

void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.name; }

std::vector<Scenario> scenarios() {
  const std::string plain = fleet_conf();
  const std::string safe = "MaxJobCount=5000\n";
  const std::string large =
      edited(fleet_conf("n[1-3]", "SlurmctldParameters=enable_configless\nMaxNodeCount=9\n"),
             "SlurmctldHost=ctl\n", "SlurmctldHost=ctl\nSlurmctldHost=spare\n");
  return {
      {"stop_start",
       fleet_conf("ctl,n[1-2]"),
       fleet_conf("ctl,n[1-2]", safe),
       {.fleet = {.extra_hosts = "login"}}},
      {"reconfigure",
       plain,
       edited(plain, "Default=YES", "Default=YES MaxTime=60"),
       {.fleet = {.strategy = "auto"}}},
      {"node_swapped_after_a_drain",
       plain,
       fleet_conf("n[1-2],login"),
       {.drain = true, .drain_timeout = remote::Seconds{20}}},
      {"backup_configless_and_dynamic",
       large,
       edited(large, "Default=YES", "Default=YES MaxTime=60"),
       {},
       [](FakeFleet& fleet) {
         fleet.make_configless("n2");
         fleet.add_dynamic("dyn");
       }},
      {"shared_folder",
       plain,
       plain + safe,
       {},
       [](FakeFleet& fleet) { fleet.hosts["n2"].disk = fleet.hosts["n3"].disk = "ctl"; }},
      {"one_may_fail", plain, plain + safe, {.fleet = {.max_failed = "1"}}},
      {"no_health_check", plain, plain + safe, {.ask_slurm = false}},
      {"dying_controller", plain, plain + "# kills slurmctld\n", {}, [](FakeFleet&) {}, false},
      {"node_and_partition_added", plain, fleet_conf("n[1-3],login", "PartitionName=new Nodes=login\n")},
      {"node_added_but_a_slurmd_dies",
       plain,
       fleet_conf("n[1-3],login", "# kills slurmd on n3\n"),
       {},
       [](FakeFleet&) {},
       false},
      {"tasks_fail", plain, plain + "# breaks tasks\n", {}, [](FakeFleet&) {}, false},
      {"too_much_memory",
       plain,
       edited(plain, "RealMemory=1000", "RealMemory=4000"),
       {.overrides = {"--allow-missing-hardware"}},
       [](FakeFleet&) {},
       false},
  };
}

// All that a later run can find. Many faults end alike, and mending each such end once is enough.
std::string state_of(FakeFleet& fleet) {
  std::string state = fleet.slurm.conf;
  for (auto& [name, host] : fleet.hosts) {
    state += name + host.cache;
    for (const auto& [path, bytes] : fleet.files(name)) state += path + bytes;
    for (const char* unit : {"slurmctld", "slurmd"}) {
      state +=
          fmt::format("{} {} {}", host.units[unit].running, host.units[unit].failed, host.units[unit].conf);
    }
    for (const auto& [file, text] : host.journal) {
      const std::size_t timing = text.find("\"seconds\"");
      state +=
          timing == std::string::npos ? file : text.substr(0, timing) + text.substr(text.find("\"changes\""));
    }
  }
  for (const auto& [name, node] : fleet.slurm.nodes)
    state += fmt::format("{} {} {}", name, node.drain_reason, node.invalid);
  for (const auto& [name, partition] : fleet.slurm.partitions) state += name + partition;
  return state;
}

// A user submits a job for some node, which starts if Slurm would start it. So do the jobs that wait.
void submit_and_schedule(FakeFleet& fleet, std::mt19937& random) {
  FakeSlurm& slurm = fleet.slurm;
  if (!fleet.controller_runs()) return;
  const auto any_of = [&](const auto& map) {
    return *std::next(map.begin(), static_cast<long>(random() % map.size()));
  };
  const auto [partition, state] = any_of(slurm.partitions);
  if (state == "UP" || state == "DOWN") {
    FakeJob& job = fleet.submit(partition);
    if (random() % 4 == 0) job.required_nodes = any_of(slurm.nodes).first;
  }
  for (FakeJob& job : slurm.jobs) {
    const std::string node = job.required_nodes.empty() ? any_of(slurm.nodes).first : job.required_nodes;
    if (!job.pending() || !slurm.is_open(node) || slurm.partitions.at(job.partitions[0]) != "UP") continue;
    job.state = "RUNNING";
    job.nodes = node;
  }
}

// No job is lost unless the output names it.
void expect_losses_named(const FakeFleet& fleet, const rollout::Outcome& outcome) {
  const std::string output = join(outcome.problems, "\n") + join(outcome.warnings, "\n");
  // A watchdog acts after confc has ended, so of what that costs only the kind can be told.
  const bool warned_of_login =
      icontains(output, "need the new files: ") && icontains(output, "login removed");
  for (const FakeJob& job : fleet.slurm.jobs) {
    if (job.running() || job.pending() || job.state == "COMPLETED") continue;
    if (warned_of_login && job.required_nodes == "login" && job.nodes.empty()) continue;
    EXPECT_THAT(output, testing::HasSubstr("job " + job.id + " (")) << job.nodes << job.required_nodes;
  }
}

class Faults : public testing::TestWithParam<Scenario> {
 protected:
  void SetUp() override {
    GetParam().prepare(start_);
    start_.submit("main", "n1");
    start_.slurm.nodes["n2"].drain_reason = "bad fan";
    plan_ = plan_for(start_, GetParam().new_conf, GetParam().options);
    ASSERT_THAT(refusals(plan_), testing::IsEmpty()) << findings_text(plan_);
    FakeFleet fleet = start_;
    fleet.saboteur = [this](const std::string&, const remote::Op&) {
      ++ops_;
      return Fault::none;
    };
    ASSERT_EQ(carry_out(fleet, plan_).status, GetParam().sound ? Ended::applied : Ended::rolled_back);
    ASSERT_GT(ops_, 25);
  }

  // The hosts whose files or daemons are not those of one side of the change.
  std::vector<std::string> astray(FakeFleet& fleet, bool on_new_files) const {
    const std::string& conf = on_new_files ? GetParam().new_conf : GetParam().old_conf;
    std::vector<std::string> names;
    for (const rollout::HostPlan& planned : plan_.hosts) {
      FakeFleet::Host& host = fleet.hosts.at(planned.name);
      bool right = (host.configless ? host.cache : fleet.files(planned.name)[conf_path]) == conf;
      for (const rollout::Daemon daemon : {rollout::slurmctld, rollout::slurmd}) {
        const FakeFleet::Unit& unit = host.units[planned.daemons[daemon].unit];
        const bool should = on_new_files ? planned.daemons[daemon].should_run : planned.daemons[daemon].runs;
        right = right && unit.running == should && (!should || unit.conf == conf);
      }
      // A host that only one side knows is no part of the other's fleet.
      const bool member = planned.nodes.empty() || parsed(conf).find_node(planned.name) ||
                          planned.role == rollout::Role::dynamic;
      if (!right && member) names.push_back(planned.name);
    }
    return names;
  }

  void expect_settled(FakeFleet& fleet, bool on_new_files) const {
    EXPECT_THAT(astray(fleet, on_new_files), testing::IsEmpty());
    EXPECT_EQ(fleet.slurm.partitions["main"], "UP");
    EXPECT_THAT(fleet.slurm.holds, testing::IsEmpty());
    for (const auto& [name, node] : fleet.slurm.nodes) {
      EXPECT_EQ(node.drain_reason.empty(), name != "n2") << name << ": " << node.drain_reason;
    }
  }

  // What holds however a run ends, once the watchdogs have acted.
  void expect_safe(FakeFleet& fleet) const {
    EXPECT_EQ(fleet.slurm.jobs[0].state, "RUNNING");
    for (auto& [name, host] : fleet.hosts) {
      EXPECT_FALSE(host.session) << name;
      for (const auto& [path, bytes] : fleet.files(name))
        EXPECT_THAT(path, testing::Not(testing::HasSubstr(".staged")));
    }
  }

  void expect_running(FakeFleet& fleet) const {
    for (const rollout::HostPlan& host : plan_.hosts) {
      for (const rollout::Daemon daemon : {rollout::slurmctld, rollout::slurmd}) {
        if (!host.daemons[daemon].runs || !host.daemons[daemon].should_run) continue;
        EXPECT_TRUE(fleet.hosts[host.name].units[host.daemons[daemon].unit].running)
            << host.name << " " << host.daemons[daemon].unit;
      }
    }
  }

  void expect_mended(FakeFleet fleet, bool forward) const {
    SCOPED_TRACE(forward ? "resume" : "rollback");
    auto intent = forward ? intent_to_resume(fleet) : intent_to_roll_back(fleet);
    // confc died before it had written the journal, or after it had undone the run.
    if (!intent) return expect_settled(fleet, false);
    // The job on n1 might have named a partition that goes, so that needs leave.
    if (!plan_.undo_hazards.removed_partitions.empty()) intent->options.overrides = {"--allow-job-loss"};
    const rollout::Outcome outcome = carry_out(fleet, plan_for(fleet, *intent));
    EXPECT_EQ(outcome.status, Ended::applied) << join(outcome.problems, "; ");
    expect_settled(fleet, forward);
    expect_safe(fleet);
    EXPECT_THAT(plan_for(fleet, *intent).waves, testing::IsEmpty());
  }

  void try_faults(const std::map<int, Fault>& faults, unsigned seed, bool busy = false) {
    FakeFleet fleet = start_;
    fleet.random.seed(seed);
    int count = 0;
    std::string where;
    std::mt19937 users(seed);
    fleet.saboteur = [&](const std::string& host, const remote::Op& op) {
      if (busy && users() % 6 == 0) submit_and_schedule(fleet, users);
      // Jobs end too, or a drain would wait for ever.
      if (busy && GetParam().options.drain && fleet.now() > remote::Seconds{3}) {
        for (FakeJob& job : std::span(fleet.slurm.jobs).subspan(1))
          job.state = job.running() ? "COMPLETED" : job.state;
      }
      const auto fault = faults.find(count++);
      if (fault == faults.end()) return Fault::none;
      where += fmt::format(" fault {} at op {} (verb {}, {}) on {};", static_cast<int>(fault->second),
                           fault->first, static_cast<int>(op.verb), join(op.words, " ").substr(0, 50), host);
      return fault->second;
    };
    const rollout::Outcome outcome = carry_out(fleet, plan_);
    SCOPED_TRACE(fmt::format("seed {}:{} ended {}: {}; {}", seed, where, to_string(outcome.status),
                             join(outcome.problems, "; "), join(outcome.unsettled.lines(), "; ")));
    ++endings_[outcome.status];
    expect_safe(fleet);
    expect_losses_named(fleet, outcome);
    std::vector<std::string> listed = outcome.unsettled.names();
    for (const std::string& host : outcome.left_behind.names()) {
      EXPECT_TRUE(!fleet.slurm.is_open(host) || std::ranges::count(listed, host) != 0) << host;
      listed.push_back(host);
    }
    if (outcome.status != Ended::running && listed.empty()) {
      return expect_settled(fleet, outcome.status == Ended::applied);
    }
    if (outcome.status != Ended::running) {
      EXPECT_THAT(astray(fleet, outcome.on_new_files), testing::IsSubsetOf(listed));
    }
    if (faults.size() == 1 && (GetParam().sound || !outcome.on_new_files)) expect_running(fleet);
    // Guards may rightly refuse to mend a busy fleet.
    if (busy || !mended_.insert(state_of(fleet)).second) return;
    expect_mended(fleet, false);
    if (GetParam().sound) expect_mended(fleet, true);
  }

  void try_everywhere(std::initializer_list<Fault> faults) {
    for (const Fault fault : faults) {
      for (int op = 0; op < ops_ && !HasFailure(); ++op) try_faults({{op, fault}}, seed());
    }
  }

  // The order of hosts within a step follows from it. CONFC_SEED tries another.
  static unsigned seed() {
    const char* text = std::getenv("CONFC_SEED");
    return static_cast<unsigned>(parse_decimal(text != nullptr ? text : "").value_or(1));
  }

  FakeFleet start_{GetParam().old_conf, {"login"}};
  rollout::Plan plan_;
  int ops_ = 0;
  std::map<Ended, int> endings_;
  std::set<std::string> mended_;
};

TEST_P(Faults, AFailureAnywhere) {
  try_everywhere({Fault::fail, Fault::fail_after, Fault::hang});
  EXPECT_GT(endings_[Ended::unchanged], 0);
  EXPECT_GT(endings_[Ended::rolled_back], 0);
}

TEST_P(Faults, AGarbledAnswerAnywhere) {
  try_everywhere({Fault::garble, Fault::truncate});
  EXPECT_EQ(endings_[Ended::needs_person], 0) << "one bad answer is asked for again";
}

TEST_P(Faults, AFaultAnywhereOnABusyCluster) {
  std::mt19937 random(seed());
  for (const Fault fault : {Fault::fail, Fault::hang, Fault::garble, Fault::cut_after, Fault::crash}) {
    for (int op = 0; op < ops_ && !HasFailure(); ++op) try_faults({{op, fault}}, random(), true);
  }
  EXPECT_GT(endings_.size(), 2U);
}

TEST_P(Faults, AHostCutOffAnywhere) {
  try_everywhere({Fault::cut, Fault::cut_after});
  EXPECT_GT(endings_[Ended::needs_person], 0);
}

TEST_P(Faults, ACrashAnywhere) {
  try_everywhere({Fault::crash});
  EXPECT_EQ(endings_[Ended::running], ops_);
}

TEST_P(Faults, CtrlCAnywhereLeavesNoHostInDoubt) {
  try_everywhere({Fault::interrupt});
  EXPECT_EQ(endings_[Ended::needs_person], 0);
  EXPECT_GT(endings_[Ended::rolled_back], 0);
}

TEST_P(Faults, ASecondFaultWhileTheFirstIsUndone) {
  std::mt19937 random(seed());
  const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
  for (int round = 0; round < 120 && !HasFailure(); ++round) {
    const int at = below(ops_);
    const int later = at + 1 + below(25);
    try_faults({{at, static_cast<Fault>(1 + below(5))}, {later, static_cast<Fault>(1 + below(9))}}, random(),
               round % 3 != 0);
  }
  EXPECT_GT(endings_.size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(Rollout, Faults, testing::ValuesIn(scenarios()), testing::PrintToStringParamName());

}  // namespace
}  // namespace confc::test
