#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/execute/operations/losses.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

// A job's script starts just after its prolog, and the script's first srun just after that.
constexpr Milliseconds launch_time{2000};
// On a large cluster some job is always ending, so a moment without any is awaited only this long.
constexpr Milliseconds hope_for_quiet{10'000};

// Releases that take several scripts number them.
bool sets_script(const Snapshot& live, const std::string& key) {
  return !live.settings.value(key).empty() || !live.settings.value(key + "[0]").empty();
}

std::set<Task> busy_daemons(const CheckQueue& check, const Snapshot& live) {
  std::set<Task> busy;
  for (const auto& [name, daemon] : check.stopping) {
    if (const LiveNode* node = live.node(name); node != nullptr && node->state.busy) busy.insert(daemon);
  }
  return busy;
}

// Waits until stopping the daemons would cut no prolog, launch or epilog short. No job can start meanwhile.
class QuietWatch {
 public:
  QuietWatch(Execution& run, const CheckQueue& check) : run_(run), check_(check) {}

  // What is still awaited; empty for nothing.
  std::string awaited(const Snapshot& live) {
    if (!check_.controller_stops && check_.stopping.empty()) return {};
    std::vector<std::string> starting;
    Tally ending = scripts_running(live);
    busy_ = {};
    controller_is_busy_ = false;
    for (const LiveJob& job : live.jobs) {
      if (is_starting(job, live)) {
        starting.push_back(job.shown_id);
        controller_is_busy_ = controller_is_busy_ || job.reason != "Prolog";
        note_hosts(busy_, "the prolog of job " + job.shown_id, job);
      }
      if (job.state == live::JobState::completing &&
          (on_stopping_node(job, live) || ends_on_controller(job, live)))
        note_hosts(ending, "the epilog of job " + job.shown_id, job);
      const bool fresh = job.running() && job.start_time + 1 >= live.settings.time && concerns(job, live);
      if (fresh && !first_) launched_ = run_.hosts.now();
    }
    keep_lasting(ending);
    if (!starting.empty()) {
      launched_ = run_.hosts.now();
      return "the prolog of job " + printable(starting.front()) + others(starting.size());
    }
    if (!first_->empty()) return printable(*first_->begin()) + others(first_->size());
    if (launched_ && run_.hosts.now() - *launched_ < launch_time) return "jobs to launch";
    if (!hoping_since_) hoping_since_ = run_.hosts.now();
    const bool hopes =
        run_.hosts.now() - *hoping_since_ < std::min<Milliseconds>(hope_for_quiet, run_.plan.patience / 3);
    return hopes && !ending.empty() ? printable(ending.hosts.begin()->first) + others(ending.hosts.size())
                                    : "";
  }

  // Lets the run go on without the few hosts whose scripts outlast its patience.
  bool defer_busy_hosts() {
    const auto hosts = run_.dispensable(busy_.names());
    if (controller_is_busy_ || !hosts || !run_.bystanders.may_defer(*hosts)) return false;
    for (const auto& [what, names] : busy_.hosts) {
      for (const std::string& name : names)
        run_.bystanders.defer(run_.role(name),
                              fmt::format("its slurmd could not stop during {}", printable(what)));
    }
    return true;
  }

 private:
  void note_hosts(Tally& tally, const std::string& what, const LiveJob& job) const {
    std::vector<std::string>& hosts = tally.hosts[what];
    for (const std::string& name : names_in(job.nodes)) {
      if (const auto daemon = check_.stopping.find(name); daemon != check_.stopping.end())
        hosts.push_back(daemon->second.host);
    }
  }

  void keep_lasting(const Tally& ending) {
    if (!first_) {
      first_.emplace();
      for (const auto& [what, hosts] : ending.hosts) first_->insert(what);
    }
    std::erase_if(*first_, [&](const std::string& each) { return !ending.hosts.contains(each); });
    for (const std::string& what : *first_) {
      busy_.hosts[what] = ending.hosts.at(what);
      controller_is_busy_ = controller_is_busy_ || ending.hosts.at(what).empty();
    }
  }

  static std::string others(std::size_t count) {
    return count == 1 ? "" : fmt::format(" and {} more", count - 1);
  }

  bool on_stopping_node(const LiveJob& job, const Snapshot& live) const {
    return std::ranges::any_of(names_in(job.nodes), [&](const std::string& name) {
      const LiveNode* node = live.node(name);
      return check_.stopping.contains(name) && node != nullptr && node->responding() && !node->down();
    });
  }

  bool ends_on_controller(const LiveJob& job, const Snapshot& live) const {
    return check_.controller_stops && job.nodes.empty() && sets_script(live, "EpilogSlurmctld");
  }

  bool concerns(const LiveJob& job, const Snapshot& live) const {
    return check_.controller_stops || on_stopping_node(job, live);
  }

  bool is_starting(const LiveJob& job, const Snapshot& live) const {
    if (!job.running() || (job.state != live::JobState::configuring && job.reason != "Prolog")) return false;
    // A boot takes minutes, and a restart does it no harm.
    const bool boots = std::ranges::any_of(names_in(job.nodes), [&](const std::string& name) {
      const LiveNode* node = live.node(name);
      return node == nullptr || node->powered_down() || node->state.rebooting || !node->responding();
    });
    return !boots && concerns(job, live);
  }

  // Without PrologFlags=Alloc the controller hears nothing of a prolog, so the busy nodes are asked.
  Tally scripts_running(const Snapshot& live) {
    const live::LiveSettings& settings = live.settings;
    if (!sets_script(live, "Prolog") ||
        (settings.has("PrologFlags", "Alloc") && !settings.has("PrologFlags", "NoHold")))
      return {};
    std::vector<Order> orders;
    for (const Task& task : busy_daemons(check_, live))
      orders.push_back({task.host, {{Verb::offspring, {task.unit}}}});
    const std::vector<Reply> replies = run_.exchange(orders, run_.plan.barrier);
    Tally scripts;
    for (std::size_t i = 0; i < orders.size(); ++i) {
      if (replies[i].connected() && (!replies[i].ok() || !trim(replies[i].answers[0].text).empty()))
        scripts.add(orders[i].host, "a script of slurmd on " + orders[i].host);
    }
    return scripts;
  }

  Execution& run_;
  const CheckQueue& check_;
  std::optional<std::set<std::string>> first_;  // what was ending at the first look, and still is
  Tally busy_;                                  // the hosts that hold the run up
  bool controller_is_busy_ = false;
  std::optional<Milliseconds> launched_;
  std::optional<Milliseconds> hoping_since_;
};

Problems harm_in(const CheckQueue& check, const Snapshot& live, std::span<const JobRisk> risks) {
  if (const auto doomed = reservations_at_risk(check.hazards, live);
      !doomed.empty() && !check.may_lose_reservations) {
    return {printable(fmt::format("the reservations have changed, and {} {}. Change it, or pass {}.",
                                  doomed.front().name, doomed.front().harm, allow_reservation_loss))};
  }
  if (check.may_lose_jobs || check.hazards.empty()) return {};
  if (live.hides_jobs) return {"PrivateData hides other users' jobs, which the change may end. Pass --sudo."};
  if (risks.empty()) return {};
  return {fmt::format("the queue has changed, and the change would now end {}. Pass --drain or {}.",
                      name_jobs(risks), allow_job_loss)};
}

}  // namespace

Problems perform(Execution& run, const CheckQueue& check, Tasks /*tasks*/) {
  // A restart sets the controller's counters back.
  run.slurm.requeues_asked = check.controller_stops ? 0 : requeues_asked(run);
  QuietWatch watch(run, check);
  Problems problems;
  const std::string awaited = run.poll(run.plan.patience, [&]() -> std::string {
    auto live = look_patiently(run, Query::state);
    if (!live) {
      problems = {live.error().cause};
      return {};
    }
    const std::vector<JobRisk> risks = jobs_at_risk(check.hazards, *live);
    problems = harm_in(check, *live, risks);
    for (const JobRisk& risk : risks) run.slurm.forfeited.insert(risk.job.id);
    run.slurm.busy.merge(busy_daemons(check, *live));
    run.slurm.before = std::move(*live);
    return problems.empty() ? watch.awaited(*run.slurm.before) : "";
  });
  if (awaited.empty() || run.interrupted() || watch.defer_busy_hosts()) return problems;
  return {
      fmt::format("gave up after {} s of waiting for {}, since a slurmd cannot stop before that has ended. "
                  "--timeout waits longer, and --nodes leaves a node out.",
                  run.plan.patience.count(), awaited)};
}

}  // namespace confc::rollout
