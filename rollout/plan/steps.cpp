#include "rollout/plan/steps.h"

#include <algorithm>
#include <utility>

#include "rollout/plan/holds.h"

namespace confc::rollout {
namespace {

using Action = Step::Action;

// Daemons in the order in which they start. They stop with the backups first, so that none takes over.
struct Tiers {
  std::vector<Task> controller;
  std::vector<Task> nodes;
  std::vector<Task> backups;

  // The first slurmctld is the one in charge, since hosts are in the order of SlurmctldHost.
  void add(const HostPlan& host, Daemon daemon, bool may_lead) {
    const bool leads = may_lead && controller.empty();
    (daemon != slurmctld ? nodes : leads ? controller : backups).push_back({host.name, host.units[daemon]});
  }
};

struct Work {
  Tiers stop, start, undo_stop, undo_start;
  std::vector<Task> involved;  // every host that is changed in any way
  std::vector<Task> writers;
  std::vector<Task> served;  // those whose daemons keep running, to be sent the files
  std::set<std::string> stopped_nodes;
  bool reconfigures = false;
};

// Whether a daemon that runs before and after must be stopped and started for the change.
bool restarts(const Plan& plan, const HostPlan& host, Daemon daemon) {
  if (host.unsettled) return true;
  if (plan.method == Method::catch_up)
    return host.changes_files() || (host.cache_is_stale && !plan.intent.options.ask_slurm);
  if (host.served) return plan.needs >= diff::Needs::restart || !plan.intent.options.ask_slurm;
  if (plan.method == Method::stop_start) return true;
  // A reconfigure reaches neither a standby controller nor a sackd with files of its own.
  return daemon == sackd || (daemon == slurmctld && host.role == Role::backup);
}

void add_host(const Plan& plan, const HostPlan& host, Work& work) {
  bool involved = host.changes_files() || host.role == Role::controller || host.role == Role::backup;
  bool restarted = false;
  for (const Daemon daemon : all_daemons) {
    const bool runs = host.runs[daemon];
    const bool should = host.should_run[daemon];
    const bool cycles = runs != should || (runs && restarts(plan, host, daemon));
    const bool reloads = runs && plan.method == Method::reconfigure && !host.served;
    const bool leads = plan.method == Method::stop_start;
    if (cycles && runs) work.stop.add(host, daemon, leads);
    if (cycles && should) work.start.add(host, daemon, leads);
    // A daemon that failed on the new files is stopped too, so that systemd gives up restarting it.
    if (cycles || reloads) work.undo_stop.add(host, daemon, plan.method != Method::catch_up);
    if ((cycles || reloads) && runs) work.undo_start.add(host, daemon, plan.method != Method::catch_up);
    if (cycles && runs && daemon == slurmd) work.stopped_nodes.insert(host.nodes.begin(), host.nodes.end());
    involved = involved || cycles || reloads;
    restarted = restarted || cycles;
  }
  if (involved) work.involved.push_back({host.name});
  if (host.changes_files()) work.writers.push_back({host.name});
  if (!host.served || restarted || (plan.method == Method::catch_up && !host.cache_is_stale)) return;
  work.reconfigures = work.reconfigures || host.runs[slurmd] || host.runs[sackd];
  if (!host.cache_dir.empty()) work.served.push_back({host.name});
}

Work work_of(const Plan& plan) {
  Work work{.reconfigures = plan.method == Method::reconfigure};
  for (const HostPlan& host : plan.hosts) {
    if (host.reached()) {
      add_host(plan, host, work);
    } else if (host.presence != Presence::powered_down && plan.method != Method::catch_up) {
      // Those of them that are configless get the files through Slurm.
      work.reconfigures = work.reconfigures || serves_configs(plan.after);
    }
  }
  work.reconfigures = work.reconfigures && plan.intent.options.ask_slurm;
  return work;
}

class StepList {
 public:
  StepList(const Plan& plan, const Work& work) : plan_(plan), work_(work) {}

  void add(Action action, std::string label, std::vector<Task> tasks) {
    if (!tasks.empty()) steps_.push_back({action, std::move(label), std::move(tasks)});
  }

  void ask_slurm(Action action, std::string label) {
    if (plan_.intent.options.ask_slurm) add(action, std::move(label), {{plan_.site.head}});
  }

  void stop(const Tiers& tiers) {
    add(Action::stop, "stop the backup slurmctld", tiers.backups);
    add(Action::stop, "stop slurmctld", tiers.controller);
    add(Action::stop, "stop " + node_daemons(tiers.nodes), tiers.nodes);
  }

  void start(const Tiers& tiers, bool reconfigure_first) {
    add(Action::start, "start slurmctld", tiers.controller);
    if (plan_.intent.options.ask_slurm) add(Action::await_controller, "wait for slurmctld", tiers.controller);
    if (reconfigure_first) ask_slurm(Action::reconfigure, "reconfigure");
    add(Action::start, "start " + node_daemons(tiers.nodes), tiers.nodes);
    add(Action::start, "start the backup slurmctld", tiers.backups);
    if (work_.reconfigures && !reconfigure_first)
      ask_slurm(Action::reconfigure, "reconfigure, to serve the files");
    if (work_.reconfigures) add(Action::check_served, "check that the served files arrived", work_.served);
  }

  void conclude(bool releases) {
    ask_slurm(Action::check_health, "check the controller, the nodes and the jobs");
    if (releases) ask_slurm(Action::release_holds, "reopen what was closed");
  }

  std::vector<Step> take() { return std::move(steps_); }

 private:
  static std::string node_daemons(const std::vector<Task>& tasks) {
    std::set<std::string> units;
    for (const Task& task : tasks) units.insert(task.unit);
    std::string text;
    for (const std::string& unit : units) text += (text.empty() ? "" : " and ") + unit;
    return text;
  }

  const Plan& plan_;
  const Work& work_;
  std::vector<Step> steps_;
};

std::vector<Step> forward_steps(const Facts& facts, const Plan& plan, const Work& work, bool releases) {
  std::vector<Task> controllers;
  for (const HostFacts& host : facts.hosts) {
    if (host.controller() && host.reached()) controllers.push_back({host.name});
  }
  StepList list(plan, work);
  list.add(Action::lock, "take the lock and open the journal", controllers);
  if (!plan.drain.empty()) list.ask_slurm(Action::drain, "drain, and wait for the jobs at risk");
  list.add(Action::stage, work.writers.empty() ? "prepare" : "back up, stage and verify", work.involved);
  if (!plan.hold.empty()) list.ask_slurm(Action::hold, "keep new jobs out of the way");
  if (facts.slurm) list.ask_slurm(Action::check_queue, "read the queue again");
  list.stop(work.stop);
  list.add(Action::switch_files, "switch the files", work.writers);
  list.add(Action::commit, "commit", work.involved);
  list.start(work.start, plan.method == Method::reconfigure);
  list.conclude(releases);
  return list.take();
}

std::vector<Step> undo_steps(const Facts& facts, const Plan& plan, const Work& work, bool releases) {
  StepList list(plan, work);
  list.stop(work.undo_stop);
  list.add(Action::restore, "restore the files", work.writers);
  list.add(Action::commit, "commit", work.involved);
  list.start(work.undo_start, false);
  if (facts.slurm) list.conclude(releases);
  return list.take();
}

}  // namespace

void plan_steps(const Facts& facts, Plan& plan) {
  const Work work = work_of(plan);
  if (facts.slurm) {
    if (plan.intent.options.drain && !plan.hazards.empty())
      plan.drain = plan_drain(plan.hazards, *facts.slurm);
    plan.hold = plan_hold(plan, *facts.slurm, work.stopped_nodes);
  }
  plan_endings(facts, plan);
  const bool holds = !plan.drain.empty() || !plan.hold.empty();
  plan.steps = forward_steps(facts, plan, work, holds || plan.new_ending.heals);
  plan.undo = undo_steps(facts, plan, work, holds);
}

}  // namespace confc::rollout
