#include "rollout/plan/steps.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/source/text.h"
#include "rollout/observe/query.h"
#include "rollout/plan/holds.h"
#include "rollout/plan/target.h"

namespace confc::rollout {
namespace {

// Daemons in the order in which they start.
enum Tier : std::size_t { controller_tier, node_tier, backup_tier };
using Tiers = std::array<std::vector<Task>, 3>;

constexpr std::array stop_turns{Turn::stop_controller, Turn::stop_nodes, Turn::stop_backups};
constexpr std::array start_turns{Turn::start_controller, Turn::start_nodes, Turn::start_backups};

// Who takes part in what.
struct Cast {
  Tiers stopping;
  Tiers starting;
  Tiers reloading;  // those that going back restarts, since a daemon may have died of the reload
  std::vector<Task> controllers;
  std::vector<Task> involved;  // every host that is changed in any way
  std::vector<Task> writers;
  std::map<std::string, std::string> served;  // by host, the cache of a daemon that keeps running
  std::map<std::string, Task> stopping_nodes;
  bool reconfigures = false;
};

// The first slurmctld is the one in charge, since hosts are in the order of SlurmctldHost.
void add_daemon(Tiers& tiers, const HostPlan& host, Daemon daemon, bool may_lead) {
  const bool leads = may_lead && tiers[controller_tier].empty();
  tiers[daemon != slurmctld ? node_tier : leads ? controller_tier : backup_tier].push_back(host.task(daemon));
}

void add_host(const Plan& plan, const HostPlan& host, Cast& cast) {
  const bool is_controller = host.role == Role::controller || host.role == Role::backup;
  bool involved = host.changes_files() || is_controller;
  for (const Daemon daemon : all_daemons) {
    const DaemonPlan& each = host.daemons[daemon];
    if (each.stops()) add_daemon(cast.stopping, host, daemon, plan.method == Method::stop_start);
    if (each.starts()) add_daemon(cast.starting, host, daemon, plan.method == Method::stop_start);
    involved = involved || each.stops() || each.starts();
    if (each.refresh != Refresh::reload) continue;
    cast.reconfigures = true;
    if (!host.cache_dir.empty()) cast.served.emplace(host.name, host.cache_dir);
    if (host.served || (daemon == slurmd && !host.deadly_option.empty())) continue;
    add_daemon(cast.reloading, host, daemon, true);
    involved = true;
  }
  if (host.daemons[slurmd].stops()) {
    for (const std::string& node : host.nodes) cast.stopping_nodes.emplace(node, host.task(slurmd));
  }
  if (is_controller) cast.controllers.push_back({host.name});
  if (involved) cast.involved.push_back({host.name});
  if (host.changes_files()) cast.writers.push_back({host.name});
}

Cast cast_of(const Plan& plan) {
  Cast cast;
  for (const HostPlan& host : plan.hosts) {
    if (host.reached()) {
      add_host(plan, host, cast);
    } else if (host.presence != Presence::powered_down && plan.reloads_controller()) {
      // Those of them that are configless get the files through Slurm.
      cast.reconfigures = cast.reconfigures || serves_configs(plan.after);
    }
  }
  return cast;
}

std::string daemons_named(Tier tier, const std::vector<Task>& tasks) {
  if (tier != node_tier) return tier == controller_tier ? "slurmctld" : "the backup slurmctld";
  std::set<std::string> units;
  for (const Task& task : tasks) units.insert(task.unit);
  return join(std::vector(units.begin(), units.end()), " and ");
}

void append(std::vector<Action>& actions, std::vector<Action> more) {
  std::ranges::move(more, std::back_inserter(actions));
}

class WaveBuilder {
 public:
  WaveBuilder(const FleetFacts& facts, const Plan& plan)
      : facts_(facts),
        plan_(plan),
        cast_(cast_of(plan)),
        holds_(plan_holds(facts, plan)),
        new_(target_on_new_files(facts, plan)),
        old_(target_on_old_files(facts, plan)) {
    std::map<std::string, FileWork> work;
    for (const HostPlan& host : plan.hosts) {
      if (host.changes_files()) work.emplace(host.name, host.files);
    }
    work_ = std::make_shared<std::map<std::string, FileWork>>(std::move(work));
  }

  Wave preparation() const {
    Wave wave;
    wave.steps.push_back({{TakeLock{.last_runs = facts_.site.last_ids}, "take the lock and open the journal",
                           cast_.controllers}});
    if (holds_.drain) {
      wave.steps.push_back({.action = on_controller(*holds_.drain, "drain, and wait for the jobs at risk"),
                            .inverse = {reopen(holds_.on_old_files)}});
    }
    const char* label = cast_.writers.empty() ? "prepare" : "back up, stage and verify";
    wave.steps.push_back(
        {.action = {StageFiles{.work = work_}, label, cast_.involved}, .inverse = {restore()}});
    if (holds_.before_stop) {
      wave.steps.push_back({.action = on_controller(*holds_.before_stop, "keep jobs from starting"),
                            .inverse = {reopen(holds_.on_old_files)}});
    }
    if (facts_.slurm && plan_.method != Method::files_only) {
      const CheckQueue check{.hazards = plan_.hazards,
                             .may_lose_jobs = plan_.allows(allow_job_loss),
                             .may_lose_reservations = plan_.allows(allow_reservation_loss),
                             .controller_stops = !cast_.stopping[controller_tier].empty(),
                             .stopping = cast_.stopping_nodes};
      wave.steps.back().checks.push_back(
          on_controller(check, "read the queue again, and wait for prologs and epilogs"));
    }
    return wave;
  }

  Wave change() const {
    Wave wave;
    const auto add = [&](Step step) {
      if (!step.action.tasks.empty()) wave.steps.push_back(std::move(step));
    };
    for (const Tier tier : {backup_tier, controller_tier, node_tier})
      add({.action = stop(tier, cast_.stopping[tier]),
           .inverse = start_on_old_files(tier, cast_.stopping[tier])});
    add({.action = {SwitchFiles{.work = work_}, "switch the files", cast_.writers},
         .inverse = {restore(), commit()}});
    add({.action = commit(), .inverse = {restore(), commit()}});
    add(start_step(controller_tier));
    if (plan_.method == Method::reconfigure) add(reconfigure_step("reconfigure"));
    if (holds_.after_start) {
      add({.action = on_controller(*holds_.after_start, "keep jobs off what is new"),
           .inverse = {reopen(holds_.on_old_files)}});
    }
    add(start_step(node_tier));
    add(start_step(backup_tier));
    if (cast_.reconfigures && plan_.method != Method::reconfigure)
      add(reconfigure_step("reconfigure, to serve the files"));
    std::vector<Action>& checks = wave.steps.back().checks;
    if (cast_.reconfigures) checks.push_back(check_served(new_));
    if (plan_.method != Method::files_only) checks.push_back(check_health(new_));
    return wave;
  }

  Wave reopening() const {
    if (!holds_.before_stop && !holds_.on_new_files.thorough && plan_.undo_hazards.empty()) return {};
    return {.steps = {{reopen(holds_.on_new_files)}}, .final = true};
  }

  Action post_mortem() const {
    return on_controller(PostMortem{.logs = new_.health->logs}, "look for dead daemons and lost jobs");
  }

  Baseline baseline() const {
    Baseline baseline{.partition_states = holds_.on_old_files.partitions};
    for (const auto& [name, slurmd_task] : old_.health->nodes) {
      if (!drained_by_hand(*facts_.slurm->node(name))) baseline.up_nodes.push_back(name);
    }
    return baseline;
  }

 private:
  Action on_controller(Operation operation, std::string label, Turn turn = Turn::reopen) const {
    return {std::move(operation), std::move(label), {{facts_.site.head}}, turn};
  }

  Action reopen(const ReleaseHolds& release) const {
    return on_controller(release, "reopen what was closed");
  }
  Action restore() const {
    return {RestoreFiles{.work = work_}, "restore the files", cast_.writers, Turn::restore};
  }
  Action commit() const { return {Commit{}, "commit", cast_.involved, Turn::commit}; }

  Action stop(Tier tier, const std::vector<Task>& tasks) const {
    // Without a look at the queue, nothing says that no prolog's report would be lost.
    const bool hurries = tier == node_tier && facts_.slurm && plan_.reloads_controller();
    return {StopDaemons{.in_charge = tier == controller_tier, .hurries = hurries},
            "stop " + daemons_named(tier, tasks), tasks, stop_turns[tier]};
  }

  Action start(Tier tier, const std::vector<Task>& tasks, const TargetState& target) const {
    StartDaemons operation{.in_charge = tier == controller_tier};
    if (facts_.site.asked_slurm) operation.logs = target.health->logs;
    return {operation, "start " + daemons_named(tier, tasks), tasks, start_turns[tier]};
  }

  static Action await(const std::vector<Task>& controller, const TargetState& target) {
    return {target.controller, "wait for slurmctld", controller, Turn::await_controller};
  }

  Action reconfigure(const TargetState& target, std::string label) const {
    return on_controller(Reconfigure{.controller = target.health->controller, .logs = target.health->logs},
                         std::move(label), Turn::serve);
  }

  Action check_served(const TargetState& target) const {
    Action action{CheckServed{.folders = cast_.served, .sums = target.served_sums},
                  "check that the served files arrived",
                  {},
                  Turn::check_served};
    for (const auto& [host, folder] : cast_.served) action.tasks.push_back({host});
    return action;
  }

  Action check_health(const TargetState& target) const {
    return on_controller(CheckHealth{.expected = target.health},
                         "check the controller, the nodes and the jobs", Turn::check_health);
  }

  std::vector<Action> start_on_old_files(Tier tier, const std::vector<Task>& tasks) const {
    if (tasks.empty()) return {};
    std::vector<Action> actions{restore(), commit(), start(tier, tasks, old_)};
    if (tier == controller_tier) actions.push_back(await(tasks, old_));
    if (facts_.slurm) actions.push_back(check_health(old_));
    return actions;
  }

  // What is owed once the controller may have read the new files.
  std::vector<Action> unload() const {
    std::vector<Action> actions;
    if (!plan_.undo_hazards.empty() && !plan_.allows(allow_job_loss)) {
      const CheckWayBack check{.hazards = plan_.undo_hazards,
                               .partitions = holds_.before_undoing,
                               .controller = new_.health->controller};
      actions.push_back(on_controller(check, "check that going back would end no job", Turn::clear_the_way));
      actions.push_back(reopen(holds_.on_old_files));
    }
    if (reloads_without_restart())
      append(actions, {reconfigure(old_, "reconfigure, to serve the files"), check_served(old_)});
    return actions;
  }

  bool reloads_without_restart() const {
    std::size_t restarted = 0;
    for (const std::vector<Task>& tasks : cast_.reloading) restarted += tasks.size();
    return cast_.reconfigures && (restarted < new_.health->reloaded.size() || serves_configs(plan_.after));
  }

  Step start_step(Tier tier) const {
    const std::vector<Task>& tasks = cast_.starting[tier];
    // A daemon that failed on the new files is stopped too, so that systemd gives up restarting it.
    Step step{.action = start(tier, tasks, new_), .inverse = {stop(tier, tasks)}};
    if (tier != controller_tier) return step;
    step.checks.push_back(await(tasks, new_));
    append(step.inverse, unload());
    return step;
  }

  Step reconfigure_step(std::string label) const {
    Step step{.action = reconfigure(new_, std::move(label)), .inverse = unload()};
    for (const Tier tier : {controller_tier, node_tier, backup_tier}) {
      step.inverse.push_back(stop(tier, cast_.reloading[tier]));
      append(step.inverse, start_on_old_files(tier, cast_.reloading[tier]));
    }
    return step;
  }

  const FleetFacts& facts_;
  const Plan& plan_;
  Cast cast_;
  Holds holds_;
  TargetState new_;
  TargetState old_;
  WorkByHost work_;
};

}  // namespace

void plan_waves(const FleetFacts& facts, Plan& plan) {
  const WaveBuilder builder(facts, plan);
  plan.waves = {builder.preparation(), builder.change(), builder.reopening()};
  plan.baseline = builder.baseline();
  if (facts.site.asked_slurm) {
    plan.post_mortem = builder.post_mortem();
  } else if (!plan.undo_hazards.empty()) {
    plan.undo_warning =
        "the queue was not read, so going back may have ended jobs that came under the new files: " +
        join(plan.undo_hazards.describe(), "; ");
  }
  const auto is_void = [&](const Action& action) {
    return action.tasks.empty() || (action.uses_slurm() && !facts.site.asked_slurm);
  };
  for (Wave& wave : plan.waves) {
    std::erase_if(wave.steps, [&](const Step& step) { return is_void(step.action); });
    for (Step& step : wave.steps) {
      std::erase_if(step.checks, is_void);
      std::erase_if(step.inverse, is_void);
    }
  }
}

}  // namespace confc::rollout
