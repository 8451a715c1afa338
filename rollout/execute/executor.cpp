#include "rollout/execute/executor.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "rollout/execute/actions.h"
#include "rollout/execute/record.h"

namespace confc::rollout {
namespace {

constexpr std::string_view interruption = "interrupted";

bool asks_controller(Step::Action action) {
  using enum Step::Action;
  return action == await_controller || action == reconfigure || action == check_served ||
         action == check_health || action == release_holds;
}

Problems perform(Progress& progress, const Step& step) {
  switch (step.action) {
    case Step::Action::lock:
      take_lock(progress, step);
      break;
    case Step::Action::drain:
      return drain_and_wait(progress);
    case Step::Action::stage:
      stage_files(progress, step);
      break;
    case Step::Action::hold:
      return place_hold(progress, progress.plan.hold);
    case Step::Action::check_queue:
      return reread_queue(progress);
    case Step::Action::stop:
      stop_daemons(progress, step);
      break;
    case Step::Action::switch_files:
    case Step::Action::restore:
      switch_files(progress, step);
      break;
    case Step::Action::commit:
      commit(progress, step);
      break;
    case Step::Action::start:
      start_daemons(progress, step);
      break;
    case Step::Action::await_controller:
      return await_controller(progress, step);
    case Step::Action::reconfigure:
      return reconfigure(progress);
    case Step::Action::check_served:
      check_served(progress, step);
      break;
    case Step::Action::check_health:
      return check_health(progress);
    case Step::Action::release_holds:
      return release_holds(progress);
  }
  return {};
}

class Executor {
 public:
  Executor(const Plan& plan, Hosts& hosts, Observer& observer, const Operator& who)
      : plan_(plan), progress_(plan, hosts, observer, who), outcome_{.run_id = progress_.run.id} {}

  Outcome run() {
    const std::size_t stopped_at = go_forward();
    if (outcome_.problems.empty()) {
      outcome_.on_new_files = true;
    } else if (const std::string obstacle = why_not_undo(); !obstacle.empty()) {
      outcome_.problems.push_back("not rolled back, because " + obstacle);
      press_on(stopped_at);
    } else {
      undo();
    }
    outcome_.warnings.insert(outcome_.warnings.end(), progress_.casualties.begin(),
                             progress_.casualties.end());
    conclude();
    return outcome_;
  }

 private:
  Problems take(const Step& step) {
    const Milliseconds began = progress_.hosts.now();
    progress_.failures = {};
    progress_.observer.began(step, progress_.undoing);
    Problems problems = perform(progress_, step);
    const std::vector<std::string> lines = progress_.failures.lines();
    problems.insert(problems.begin(), lines.begin(), lines.end());
    if (std::exchange(progress_.cut_short, false)) problems.emplace_back(interruption);
    staged_ = staged_ || step.action == Step::Action::stage;
    progress_.observer.ended(problems, progress_.hosts.now() - began);
    time_controller(step, began);
    return problems;
  }

  void time_controller(const Step& step, Milliseconds began) {
    const Task controller{plan_.site.head, progress_.host_plans.at(plan_.site.head)->units[slurmctld]};
    if (step.tasks.front() != controller) return;
    if (step.action != Step::Action::stop) {
      if (!down_since_) return;
      outcome_.controller_down += progress_.hosts.now() - *down_since_;
      // With a health check it counts as down until it answers.
      const bool awaited = step.action == Step::Action::start && plan_.intent.options.ask_slurm;
      down_since_ = awaited ? std::optional(progress_.hosts.now()) : std::nullopt;
    } else if (!down_since_) {
      down_since_ = began;
    }
  }

  // Returns the index of the first step that was not taken.
  std::size_t go_forward() {
    std::size_t next = 0;
    while (next < plan_.steps.size() && outcome_.problems.empty()) {
      const Step& step = plan_.steps[next];
      if (step.action == Step::Action::release_holds) {
        // The change is in and sound, so a failure to reopen is no reason to undo it.
        if (!progress_.head_lost()) leave_unsettled(take(step));
      } else if (!asks_controller(step.action) || !progress_.head_lost()) {
        outcome_.problems = take(step);
        if (progress_.interrupted() && std::ranges::count(outcome_.problems, interruption) == 0)
          outcome_.problems.emplace_back(interruption);
      }
      ++next;
    }
    failed_hosts_ = progress_.failures;
    return next;
  }

  std::string why_not_undo() {
    if (progress_.touched.empty()) return {};
    if (!plan_.reversible) return "another tool replaced the controller's old files";
    if (!progress_.committed) return {};
    const std::vector<JobRisk> harm =
        progress_.head_lost() ? std::vector<JobRisk>{} : harm_of_undoing(progress_);
    if (!harm.empty()) {
      return printable(fmt::format("that would end {} from under the new files, such as job {}: {}",
                                   counted(harm.size(), "job"), harm.front().job.shown_id, harm.front().why));
    }
    // Hosts must not go back while the controller stays on the new files.
    progress_.exchange({{plan_.site.head, {}}}, plan_.barrier);
    return progress_.head_lost() ? "the controller is out of reach, and keeps the new files" : "";
  }

  // There is no way back, so at least no daemon stays stopped and nothing stays closed.
  void press_on(std::size_t next) {
    outcome_.on_new_files = true;
    progress_.deaf = true;
    for (const auto& [problem, hosts] : failed_hosts_.hosts) outcome_.unsettled.hosts[problem] = hosts;
    outcome_.unsettled.add(plan_.site.head, "the run failed and was not undone");
    for (const Step& step : std::span(plan_.steps).subspan(next)) {
      const bool judges =
          step.action == Step::Action::check_health || step.action == Step::Action::check_served;
      if (!judges && (!asks_controller(step.action) || !progress_.head_lost())) leave_unsettled(take(step));
    }
  }

  // What is left of a step of the undoing, given how far the run had come.
  Step needed(Step step) const {
    const bool restarted = !progress_.disturbed.empty() || progress_.reconfigured;
    std::erase_if(step.tasks, [&](const Task& task) {
      if (progress_.lost.contains(task.host) || (asks_controller(step.action) && progress_.head_lost()))
        return true;
      switch (step.action) {
        case Step::Action::stop:
          return !progress_.exposed.contains(task);
        case Step::Action::restore:
          return !staged_ || !progress_.locked.contains(task.host);
        case Step::Action::commit:
          return !progress_.touched.contains(task.host);
        case Step::Action::start:
        case Step::Action::await_controller:
          return !progress_.disturbed.contains(task);
        case Step::Action::reconfigure:
        case Step::Action::check_served:
          return !progress_.reconfigured && progress_.exposed.empty();
        case Step::Action::release_holds:
          return !progress_.held;
        default:
          return !restarted;
      }
    });
    return step;
  }

  void undo() {
    progress_.undoing = progress_.deaf = true;
    progress_.committed = false;
    progress_.started.clear();
    progress_.failures = {};
    std::vector<Order> orders;
    for (const std::string& host : progress_.touched) orders.push_back({host, progress_.arm(host)});
    progress_.exchange(orders, plan_.barrier);
    for (const Step& planned : plan_.undo) {
      const Step step = needed(planned);
      if (!step.tasks.empty()) leave_unsettled(take(step));
    }
  }

  void leave_unsettled(const Problems& problems) {
    if (problems.empty()) return;
    if (progress_.failures.empty()) outcome_.unsettled.add(plan_.site.head, problems.front());
    for (const auto& [problem, hosts] : progress_.failures.hosts) {
      for (const std::string& host : hosts) {
        if (progress_.touched.empty() && !progress_.held) {
          outcome_.warnings.push_back(fmt::format("{}: staging files may be left: {}", host, problem));
        } else {
          outcome_.unsettled.add(host, problem);
        }
      }
    }
  }

  void judge() {
    outcome_.can_go_back = progress_.run.old_digest != progress_.run.new_digest &&
                           find_file(plan_.old_files, "slurm.conf") != nullptr;
    for (const auto& [host, problem] : progress_.lost) {
      if (!progress_.touched.contains(host)) continue;
      outcome_.unsettled.add(
          host, fmt::format("out of reach ({}); it starts its daemons by itself within a minute", problem));
    }
    if (progress_.head_lost() && progress_.touched.contains(plan_.site.head)) {
      for (const HostPlan& host : plan_.hosts) {
        if (host.served) outcome_.unsettled.add(host.name, "it has whatever the controller serves it");
      }
    }
    if (progress_.held) {
      progress_.stuck.insert(plan_.site.head);
      outcome_.unsettled.add(plan_.site.head,
                             "partitions or nodes are still closed; it tries to reopen them by itself");
    }
    using enum Run::Status;
    outcome_.status = !outcome_.unsettled.empty() ? needs_person
                      : outcome_.on_new_files     ? applied
                      : progress_.touched.empty() ? unchanged
                                                  : rolled_back;
  }

  std::vector<Op> pruning(const HostPlan& host, const std::shared_ptr<const std::string>& stamps) const {
    const auto& keep = plan_.intent.options.fleet.keep_backups;
    if (!keep || outcome_.status != Run::Status::applied || host.served) return {};
    return pruning_ops(host.files, plan_.intent, *keep, stamps);
  }

  void conclude() {
    judge();
    Op entry = record_run(close_run(progress_.run, plan_, outcome_, progress_.hosts.now() - progress_.began));
    entry.may_fail = true;
    // Only a backup whose stamp is a run in the journal is ours.
    const auto stamps = std::make_shared<const std::string>(fmt::format(
        "{} {}", progress_.run.id, fmt::join(plan_.site.run_ids.rbegin(), plan_.site.run_ids.rend(), " ")));
    std::vector<Order> orders;
    for (const std::string& host : progress_.locked) {
      if (progress_.lost.contains(host)) continue;
      Order order{host, pruning(*progress_.host_plans.at(host), stamps)};
      if (progress_.journals.contains(host)) order.ops.insert(order.ops.begin(), entry);
      // The watchdog of a host that is stuck tries once more when the connection closes.
      if (!progress_.stuck.contains(host)) order.ops.push_back({Verb::release});
      orders.push_back(std::move(order));
    }
    const std::vector<Reply> replies = progress_.exchange(orders, plan_.barrier);
    for (std::size_t i = 0; i < orders.size(); ++i) {
      if (!progress_.journals.contains(orders[i].host) ||
          (replies[i].ok() && replies[i].answers[0].status == 0))
        continue;
      outcome_.warnings.push_back(
          fmt::format("the journal on {} still shows this run as unfinished: {}", orders[i].host,
                      replies[i].ok() ? gist(replies[i].answers[0]) : replies[i].problem));
    }
  }

  const Plan& plan_;
  Progress progress_;
  Outcome outcome_;
  Tally failed_hosts_;
  bool staged_ = false;
  std::optional<Milliseconds> down_since_;
};

}  // namespace

Outcome execute(const Plan& plan, Hosts& hosts, Observer& observer, const Operator& who) {
  return Executor(plan, hosts, observer, who).run();
}

}  // namespace confc::rollout
