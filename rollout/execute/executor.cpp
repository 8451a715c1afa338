#include "rollout/execute/executor.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rollout/execute/perform.h"
#include "rollout/execute/record.h"

namespace confc::rollout {
namespace {

constexpr std::string_view interruption = "interrupted";

Recovery recovery_in(const std::vector<Action>& actions) {
  std::vector<const Action*> pointers;
  for (const Action& action : actions) pointers.push_back(&action);
  return recovery_of(pointers);
}

// Takes the steps in order, and on a failure their inverses. It knows hosts and actions, but nothing of
// Slurm.
class Executor {
 public:
  Executor(const Plan& plan, Hosts& hosts, Observer& observer, const Operator& who)
      : plan_(plan), run_(plan, hosts, observer, who), outcome_{.run_id = run_.run.id} {}

  Outcome run() {
    go_forward();
    run_.ignores_interrupts = true;
    if (outcome_.problems.empty()) {
      outcome_.on_new_files = true;
      finish();
    } else if (const std::string obstacle = why_not_undo(); !obstacle.empty()) {
      outcome_.problems.push_back("not rolled back, because " + obstacle);
      press_on();
    } else {
      undo();
    }
    outcome_.warnings.insert(outcome_.warnings.end(), run_.warnings.begin(), run_.warnings.end());
    outcome_.controller_down = run_.outage.total();
    conclude();
    return outcome_;
  }

 private:
  Problems take(const Action& action, bool undoing = false) {
    run_.failures = {};
    // Hosts that are left behind need their daemons back even when the controller cannot drain them.
    const bool needs_head = action.uses_slurm() && !action.is<LeaveBehind>();
    if (action.tasks.empty() || (needs_head && run_.head_lost())) return {};
    const Milliseconds began = run_.hosts.now();
    run_.observer.began(action, undoing);
    Problems problems = std::visit(
        [&](const auto& operation) { return perform(run_, operation, action.tasks); }, action.operation);
    if (problems.empty() && run_.course == Course::forward && !run_.interrupted()) excuse_bystanders(action);
    const std::vector<std::string> lines = run_.failures.lines();
    problems.insert(problems.begin(), lines.begin(), lines.end());
    if (run_.interrupted()) problems.emplace_back(interruption);
    run_.observer.ended(problems, run_.hosts.now() - began);
    return problems;
  }

  // Clears the failures if they all are their hosts' own.
  void excuse_bystanders(const Action& action) {
    const std::vector<std::string> failed = run_.failures.names();
    run_.bystanders.settle(action.name(), {failed.begin(), failed.end()});
    if (leave(run_.failures, action)) run_.failures = {};
    // One that is lost after its commit fails no run, but is in doubt unless it can be left behind too.
    Tally lost;
    for (const std::string& host : hosts_where([](HostState state) { return state == HostState::lost; })) {
      if (!run_.bystanders.contains(host)) lost.add(host, "the connection was lost: " + run_.why_lost(host));
    }
    if (run_.failures.empty()) leave(lost, action);
  }

  bool leave(const Tally& failures, const Action& action) {
    const auto hosts = run_.dispensable(failures.names());
    const auto succeeded = [&](const HostPlan* host) {
      return run_.bystanders.kind_succeeded(action.name(), *host);
    };
    if (!hosts || !run_.bystanders.has_room_for(*hosts) || !std::ranges::all_of(*hosts, succeeded))
      return false;
    for (const auto& [why, names] : failures.hosts) {
      for (const std::string& name : names) run_.bystanders.leave(run_.role(name), why);
    }
    return true;
  }

  Problems take_forward(const Action& action) {
    if (run_.bystanders.left().empty()) return take(action);
    Action rest = action;
    std::erase_if(rest.tasks, [&](const Task& task) { return run_.bystanders.contains(task.host); });
    return take(rest);
  }

  Problems tend_bystanders() {
    if (tended_.size() == run_.bystanders.left().size()) return {};
    Action action = plan_.leave_behind.value();
    for (const auto& [host, why] : run_.bystanders.left()) {
      if (tended_.insert(host).second) action.tasks.push_back({host});
    }
    return take(action);
  }

  void go_forward() {
    Problems& problems = outcome_.problems;
    for (const Wave& wave : plan_.waves) {
      if (wave.final) break;
      for (const Step& step : wave.steps) {
        undoing_ = undoing_of(plan_.waves, ++begun_);
        run_.way_back = recovery_in(undoing_);
        problems = take_forward(step.action);
        failed_start_ = !problems.empty() && step.action.is<StartDaemons>();
        for (const Action& check : step.checks) {
          if (problems.empty()) problems = take_forward(check);
          // Every daemon is back by now, so a slow host delays no other.
          if (problems.empty() && check.is<CheckHealth>()) problems = tend_bystanders();
        }
        failed_hosts_ = run_.failures;
        if (!problems.empty()) return;
      }
    }
    problems = tend_bystanders();
  }

  // The steps that have not been begun, without the checks that only judge.
  void finish() {
    std::size_t number = 0;
    for (const Wave& wave : plan_.waves) {
      for (const Step& step : wave.steps) {
        if (number++ < begun_) continue;
        leave_unsettled(step.action, take_forward(step.action));
        for (const Action& check : step.checks) {
          if (check.turn == Turn::await_controller) leave_unsettled(take(check));
        }
      }
    }
  }

  std::vector<std::string> hosts_where(bool (*holds)(HostState)) const {
    std::vector<std::string> names;
    for (const HostPlan& host : plan_.hosts) {
      if (holds(run_.state(host.name))) names.push_back(host.name);
    }
    return names;
  }

  std::string why_not_undo() {
    if (hosts_where(was_changed).empty()) return {};
    if (!plan_.reversible) return "another tool replaced the controller's old files";
    if (!run_.committed) return {};
    for (const Action& action : undoing_) {
      if (action.turn != Turn::clear_the_way) continue;
      if (const Problems problems = take(action); !problems.empty()) return problems.back();
    }
    // Hosts must not go back while the controller stays on the new files.
    run_.ask_head({});
    return run_.head_lost() ? "the controller is out of reach, and keeps the new files" : "";
  }

  void press_on() {
    outcome_.on_new_files = true;
    run_.course = Course::pressing_on;
    outcome_.unsettled = failed_hosts_;
    outcome_.unsettled.add(run_.head(), "the run failed and was not undone");
    // A daemon that did not start gets one more chance, since its node's jobs now depend on it.
    if (failed_start_) --begun_;
    finish();
    leave_unsettled(tend_bystanders());
    if (plan_.post_mortem) leave_unsettled(take(*plan_.post_mortem));
  }

  // What is left of an inverse, given how far each host had come.
  Action remainder_of(Action action) const {
    std::erase_if(action.tasks, [&](const Task& task) {
      const HostState state = run_.state(task.host);
      if (!is_reachable(state)) return true;
      if (!task.unit.empty() && run_.bystanders.contains(task.host) && !was_changed(state)) return true;
      if (action.is<Commit>()) return !was_changed(state) || state == HostState::stuck;
      if (action.is<RestoreFiles>()) return state <= HostState::locked || state == HostState::restored;
      // A controller that is stuck on the new files goes back later, by its watchdog, which reopens then.
      return action.is<ReleaseHolds>() && (!run_.holding || state == HostState::stuck);
    });
    return action;
  }

  void undo() {
    run_.course = Course::back;
    if (run_.committed && !plan_.undo_warning.empty()) outcome_.warnings.push_back(plan_.undo_warning);
    std::vector<Order> orders;
    for (const std::string& host : hosts_where(was_changed)) {
      run_.note(host, HostEvent::change);
      orders.push_back({host, run_.arm(host, false)});
    }
    run_.exchange(orders, plan_.barrier);
    for (const Action& inverse : undoing_) {
      if (inverse.turn != Turn::clear_the_way) leave_unsettled(inverse, take(remainder_of(inverse), true));
    }
    if (run_.state(run_.head()) == HostState::stuck && !plan_.undo_hazards.empty()) {
      outcome_.warnings.push_back(fmt::format(
          "the controller goes back by itself, which ends any job that has come to need the new files: {}",
          fmt::join(plan_.undo_hazards.describe(), "; ")));
    }
  }

  // Accounts that are in doubt are no reason to restart the controller when the run is mended.
  void leave_unsettled(const Action& action, const Problems& problems) {
    if (!action.is<SetAccounts>()) return leave_unsettled(problems);
    if (!problems.empty()) accounts_problem_ = problems.front();
  }

  void leave_unsettled(const Problems& problems) {
    if (problems.empty()) return;
    if (run_.failures.empty()) outcome_.unsettled.add(run_.head(), problems.front());
    const bool harmless = hosts_where(was_changed).empty() && !run_.holding;
    for (const auto& [problem, hosts] : run_.failures.hosts) {
      for (const std::string& host : hosts) {
        if (harmless) {
          outcome_.warnings.push_back(fmt::format("{}: staging files may be left: {}", host, problem));
        } else {
          outcome_.unsettled.add(host, problem);
        }
      }
    }
  }

  void judge_new_files() {
    outcome_.proven_on = run_.proven_on;
    for (const auto& [kind, why] : run_.unproven) outcome_.warnings.push_back(why);
    for (const auto& [host, why] : run_.bystanders.left()) {
      // Without the controller, nobody has drained it.
      if (!tended_.contains(host) || run_.head_lost()) outcome_.unsettled.add(host, why);
      if (tended_.contains(host)) outcome_.left_behind.add(host, why);
    }
    for (const auto& [why, hosts] : run_.endangered.hosts) {
      for (const std::string& host : hosts) outcome_.unsettled.add(host, why);
    }
  }

  void judge() {
    outcome_.accounts_in_doubt =
        (outcome_.on_new_files ? run_.accounts.not_new : run_.accounts.not_old).describe();
    if (!outcome_.accounts_in_doubt.empty() && !accounts_problem_.empty() &&
        std::ranges::count(outcome_.problems, accounts_problem_) == 0)
      outcome_.problems.push_back(accounts_problem_);
    outcome_.can_go_back = (run_.run.old_digest != run_.run.new_digest || run_.run.changes_more) &&
                           find_file(plan_.old_files, "slurm.conf") != nullptr;
    outcome_.overtaken = run_.overtaken;
    outcome_.reopened = !run_.holding;
    if (outcome_.on_new_files) judge_new_files();
    for (const HostPlan& host : plan_.hosts) {
      if (outcome_.on_new_files && tended_.contains(host.name)) continue;
      if (run_.state(host.name) == HostState::lost) {
        outcome_.unsettled.add(
            host.name, fmt::format("out of reach ({}); it starts its daemons by itself within a minute",
                                   run_.why_lost(host.name)));
      }
      if (run_.state(run_.head()) != HostState::lost) continue;
      if (host.served) {
        outcome_.unsettled.add(host.name, "it has whatever the controller serves it");
      } else if (plan_.post_mortem && run_.state(host.name) == HostState::committed) {
        outcome_.unsettled.add(host.name, "without the controller, it could not be checked");
      }
    }
    if (run_.holding) {
      run_.note(run_.head(), HostEvent::fail_to_undo);
      outcome_.unsettled.add(run_.head(),
                             "partitions or nodes are still closed; it tries to reopen them by itself");
    }
    using enum Run::Status;
    outcome_.status = !outcome_.unsettled.empty() || !outcome_.accounts_in_doubt.empty() ? needs_person
                      : outcome_.on_new_files                                            ? applied
                      : hosts_where(was_changed).empty() && !run_.accounts.touched       ? unchanged
                                                                                         : rolled_back;
  }

  std::vector<Op> pruning(const HostPlan& host, const std::shared_ptr<const std::string>& stamps) const {
    const auto& keep = plan_.intent.options.fleet.keep_backups;
    if (!keep || outcome_.status != Run::Status::applied || (host.served && !host.changes_files())) return {};
    return pruning_ops(host.files, plan_.intent, *keep, stamps);
  }

  void conclude() {
    judge();
    Op entry = record_run(close_run(run_.run, plan_, outcome_, run_.hosts.now() - run_.began));
    entry.may_fail = true;
    // Only a backup whose stamp is a run in the journal is ours.
    const std::vector<std::string>& ids = plan_.site.run_ids;
    const auto stamps = std::make_shared<const std::string>(
        fmt::format("{} {}", run_.run.id, fmt::join(ids.rbegin(), ids.rend(), " ")));
    std::vector<Order> orders;
    for (const HostPlan& host : plan_.hosts) {
      const HostState state = run_.state(host.name);
      if (state == HostState::untouched || !is_reachable(state)) continue;
      Order order{host.name, pruning(host, stamps)};
      if (run_.journals.contains(host.name)) order.ops.insert(order.ops.begin(), entry);
      // Without a release, the watchdog acts when the connection closes.
      if (state != HostState::stuck && state != HostState::littered) order.ops.push_back({Verb::release});
      orders.push_back(std::move(order));
    }
    const std::vector<Reply> replies = run_.exchange(orders, plan_.barrier);
    for (std::size_t i = 0; i < orders.size(); ++i) {
      if (!run_.journals.contains(orders[i].host) || (replies[i].ok() && replies[i].answers[0].status == 0))
        continue;
      outcome_.warnings.push_back(
          fmt::format("the journal on {} still shows this run as unfinished: {}", orders[i].host,
                      replies[i].ok() ? gist(replies[i].answers[0]) : replies[i].problem));
    }
  }

  const Plan& plan_;
  Execution run_;
  Outcome outcome_;
  std::size_t begun_ = 0;        // steps
  std::vector<Action> undoing_;  // of those
  Tally failed_hosts_;
  std::string accounts_problem_;  // the last one of a step that undoes nothing
  std::set<std::string> tended_;  // of the hosts that are left behind
  bool failed_start_ = false;
};

}  // namespace

Outcome execute(const Plan& plan, Hosts& hosts, Observer& observer, const Operator& who) {
  return Executor(plan, hosts, observer, who).run();
}

}  // namespace confc::rollout
