#include "rollout/plan/steps.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/observe/query.h"
#include "rollout/plan/cast.h"
#include "rollout/plan/holds.h"
#include "rollout/plan/proof.h"
#include "rollout/plan/target.h"

namespace confc::rollout {
namespace {

constexpr std::array stop_turns{Turn::stop_controller, Turn::stop_nodes, Turn::stop_backups};
constexpr std::array start_turns{Turn::start_controller, Turn::start_nodes, Turn::start_backups};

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
        casts_(casts_of(plan)),
        proofs_(plan_proofs(facts, plan)),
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
                           casts_.front().controllers}});
    if (holds_.drain) {
      wave.steps.push_back({.action = on_controller(*holds_.drain, "drain, and wait for the jobs at risk"),
                            .inverse = {reopen(holds_.on_old_files)}});
    }
    const std::vector<Task> writers = in_all(casts_, &Cast::writers);
    const char* label = writers.empty() ? "prepare" : "back up, stage and verify";
    wave.steps.push_back({.action = {StageFiles{.work = work_}, label, in_all(casts_, &Cast::involved)},
                          .inverse = {restore(writers)}});
    if (holds_.before_stop) {
      wave.steps.push_back({.action = on_controller(*holds_.before_stop, "keep jobs from starting"),
                            .inverse = {reopen(holds_.on_old_files)}});
    }
    std::vector<Action>& checks = wave.steps.back().checks;
    if (const auto control = plan_control(facts_, proofs_))
      checks.push_back(on_controller(*control, "try a task on the old files, where no node is free"));
    if (facts_.slurm && (plan_.method != Method::files_only || holds_.before_stop))
      checks.push_back(check_queue(casts_.front()));
    return wave;
  }

  // One Wave holds the steps of them all, since they are undone together.
  Wave change() const {
    Wave all;
    for (const Cast& cast : casts_) {
      for (Step& step : steps_of(cast)) {
        step.action.label = in_wave(cast, step.action.label);
        for (Action& check : step.checks) check.label = in_wave(cast, check.label);
        all.steps.push_back(std::move(step));
      }
    }
    return all;
  }

  Wave reopening() const {
    if (!holds_.before_stop && !holds_.after_start && !holds_.on_new_files.thorough &&
        plan_.undo_hazards.empty())
      return {};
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
  std::vector<Step> steps_of(const Cast& cast) const {
    std::vector<Step> steps;
    const auto add = [&](Step step) {
      if (!step.action.tasks.empty()) steps.push_back(std::move(step));
    };
    if (cast.wave != 0 && facts_.slurm && !cast.stopping_nodes.empty()) add({check_queue(cast)});
    for (const Tier tier : {backup_tier, controller_tier, node_tier})
      add({.action = stop(cast, tier, cast.stopping[tier]),
           .inverse = start_on_old_files(cast, tier, cast.stopping[tier])});
    add({.action = {SwitchFiles{.work = work_}, "switch the files", cast.writers},
         .inverse = {restore(cast.writers), commit(cast)}});
    add({.action = commit(cast), .inverse = {restore(cast.writers), commit(cast)}});
    add(start_step(cast, controller_tier));
    if (plan_.method == Method::reconfigure) add(reconfigure_step(cast, "reconfigure"));
    if (holds_.after_start && cast.wave == 0) {
      add({.action = on_controller(*holds_.after_start, "keep jobs off what is new"),
           .inverse = {reopen(holds_.on_old_files)}});
    }
    add(start_step(cast, node_tier));
    add(start_step(cast, backup_tier));
    if (cast.reconfigures && plan_.method != Method::reconfigure)
      add(reconfigure_step(cast, "reconfigure, to serve the files"));
    if (steps.empty()) return steps;
    std::vector<Action>& checks = steps.back().checks;
    if (cast.reconfigures) checks.push_back(check_served(cast, new_));
    if (plan_.method != Method::files_only) checks.push_back(check_health(new_, cast.wave));
    if (!proofs_.empty() && !proofs_[cast.wave].kinds.empty())
      checks.push_back(on_controller(proofs_[cast.wave], "launch a task on one node of each kind"));
    return steps;
  }

  std::string in_wave(const Cast& cast, const std::string& label) const {
    return casts_.size() == 1 ? label : fmt::format("wave {} of {}, {}", cast.wave + 1, casts_.size(), label);
  }

  Action on_controller(Operation operation, std::string label, Turn turn = Turn::reopen) const {
    return {std::move(operation), std::move(label), {{facts_.site.head}}, turn};
  }

  Action reopen(const ReleaseHolds& release) const {
    return on_controller(release, "reopen what was closed");
  }
  Action restore(const std::vector<Task>& writers) const {
    return {RestoreFiles{.work = work_}, "restore the files", writers, Turn::restore};
  }
  static Action commit(const Cast& cast) { return {Commit{}, "commit", cast.involved, Turn::commit}; }

  Action check_queue(const Cast& cast) const {
    const CheckQueue check{.hazards = plan_.hazards,
                           .may_lose_jobs = plan_.allows(allow_job_loss),
                           .may_lose_reservations = plan_.allows(allow_reservation_loss),
                           .controller_stops = !cast.stopping[controller_tier].empty(),
                           .stopping = cast.stopping_nodes};
    return on_controller(check, "read the queue again, and wait for prologs and epilogs");
  }

  Action stop(const Cast& cast, Tier tier, const std::vector<Task>& tasks) const {
    // Without a look at the queue, nothing says that no prolog's report would be lost.
    const bool hurries = tier == node_tier && facts_.slurm && plan_.reloads_controller() && cast.wave == 0;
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

  static Action check_served(const Cast& cast, const TargetState& target) {
    Action action{CheckServed{.folders = cast.served, .sums = target.served_sums},
                  "check that the served files arrived",
                  {},
                  Turn::check_served};
    for (const auto& [host, folder] : cast.served) action.tasks.push_back({host});
    return action;
  }

  Action check_health(const TargetState& target, std::size_t wave = SIZE_MAX) const {
    return on_controller(CheckHealth{.expected = target.health, .wave = wave},
                         "check the controller, the nodes and the jobs", Turn::check_health);
  }

  std::vector<Action> start_on_old_files(const Cast& cast, Tier tier, const std::vector<Task>& tasks) const {
    if (tasks.empty()) return {};
    std::vector<Action> actions{restore(cast.writers), commit(cast), start(tier, tasks, old_)};
    if (tier == controller_tier) actions.push_back(await(tasks, old_));
    if (facts_.slurm) actions.push_back(check_health(old_));
    return actions;
  }

  // What is owed once the controller may have read the new files.
  std::vector<Action> unload(const Cast& cast) const {
    std::vector<Action> actions;
    if (!plan_.undo_hazards.empty() && !plan_.allows(allow_job_loss)) {
      const CheckWayBack check{.hazards = plan_.undo_hazards,
                               .partitions = holds_.before_undoing,
                               .controller = new_.health->controller};
      actions.push_back(on_controller(check, "check that going back would end no job", Turn::clear_the_way));
      actions.push_back(reopen(holds_.on_old_files));
    }
    if (reloads_without_restart(cast))
      append(actions, {reconfigure(old_, "reconfigure, to serve the files"), check_served(cast, old_)});
    return actions;
  }

  bool reloads_without_restart(const Cast& cast) const {
    std::size_t restarted = 0;
    for (const std::vector<Task>& tasks : cast.reloading) restarted += tasks.size();
    return cast.reconfigures && (restarted < new_.health->reloaded.size() || serves_configs(plan_.after));
  }

  Step start_step(const Cast& cast, Tier tier) const {
    const std::vector<Task>& tasks = cast.starting[tier];
    // A daemon that failed on the new files is stopped too, so that systemd gives up restarting it.
    Step step{.action = start(tier, tasks, new_), .inverse = {stop(cast, tier, tasks)}};
    if (tier != controller_tier) return step;
    step.checks.push_back(await(tasks, new_));
    append(step.inverse, unload(cast));
    return step;
  }

  Step reconfigure_step(const Cast& cast, std::string label) const {
    Step step{.action = reconfigure(new_, std::move(label)), .inverse = unload(cast)};
    for (const Tier tier : {controller_tier, node_tier, backup_tier}) {
      step.inverse.push_back(stop(cast, tier, cast.reloading[tier]));
      append(step.inverse, start_on_old_files(cast, tier, cast.reloading[tier]));
    }
    return step;
  }

  const FleetFacts& facts_;
  const Plan& plan_;
  std::vector<Cast> casts_;
  std::vector<Prove> proofs_;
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
    plan.leave_behind = {LeaveBehind{}, "drain what failed, and go on without it"};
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
