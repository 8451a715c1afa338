#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/accounts/building.h"
#include "rollout/accounts/jobs.h"
#include "rollout/accounts/removing.h"
#include "rollout/accounts/target.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"
#include "rollout/observe/site.h"

namespace confc::rollout {
namespace {

// How long a slurmdbd that has gone may take to come back, as under Restart= or with a backup.
constexpr Seconds slurmdbd_grace{15};

// sacctmgr exits with 0 on several failures and with 1 on "Nothing modified". So this only picks what to
// quote when the reading back shows a difference.
bool sounds_like_failure(const Answer& answer) {
  return answer.status != 0 ||
         std::ranges::any_of(std::array{"error", "Nothing", "don't have", "Can't", "Unknown", "Problem"},
                             [&](const char* word) { return answer.text.find(word) != std::string::npos; });
}

bool has_lost_daemon(const Answer& answer) {
  return answer.status != 0 && (icontains(answer.text, "connect") || icontains(answer.text, "timed out"));
}

// Reads, gives the commands that are still needed, and reads again, until nothing differs.
class AccountsSetter {
 public:
  AccountsSetter(Execution& run, const SetAccounts& operation)
      : run_(run), operation_(operation), edit_(*operation.edit), progress_(run.accounts) {}

  Result<void> set() {
    if (auto done = read(edit_.scope); !done) return done;
    if (const AccountsScope stale = operation_.is_first ? differing_from(edit_.before) : AccountsScope{};
        !stale.empty())
      return fail(fmt::format("somebody has changed {} since the plan was made", some_entries(stale)));
    constexpr int most_rounds = 12;
    for (int round = 0; round < most_rounds && !run_.interrupted(); ++round) {
      const auto commands = next_commands();
      if (!commands) return fail(commands.error());
      if (commands->empty() || !is_worth_trying(*commands)) break;
      const AccountsScope touched = give(*commands);
      if (auto done = read(touched); !done) return done;
    }
    const AccountsScope left = differing_from(*operation_.goal);
    if (left.empty() || run_.interrupted()) return {};
    return fail(fmt::format("Slurm did not take the change of {}{}", some_entries(left),
                            complaint_.empty() ? "" : ": " + complaint_));
  }

 private:
  Reply ask(std::vector<Op> ops, Seconds limit) {
    return run_.exchange({{run_.head(), std::move(ops)}}, limit).front();
  }

  Result<void> read_once(const AccountsScope& parts) {
    const Seconds limit = run_.plan.intent.options.timeout.count() > 0 ? run_.plan.barrier : reading_limit;
    if (parts.in_database()) {
      auto database = database_in(ask(database_ops(operation_.query), limit), operation_.query);
      if (!database) return fail(database.error());
      database_ = std::move(*database);
    }
    if (parts.reservations.empty()) return {};
    return reservations_in(ask(reservation_ops(), limit), operation_.query).map([&](LiveReservations live) {
      reservations_ = std::move(live);
    });
  }

  Result<void> read(const AccountsScope& parts) {
    Result<void> done;
    run_.poll(std::min(run_.plan.patience, slurmdbd_grace), [&] {
      done = read_once(parts);
      return done || run_.head_lost() ? "" : parts.in_database() ? "slurmdbd" : "the controller";
    });
    if (!done) return done;
    progress_.not_new = differing_from(edit_.after);
    if (progress_.touched) progress_.not_old = differing_from(edit_.before);
    return {};
  }

  // What others have changed meanwhile stays, and so does an entry that theirs need.
  Accounting whole_goal(const AccountsState& part) const {
    AccountsScope absent;
    Accounting goal = with_entries(database_.accounting, edit_.scope, part.accounting, absent);
    remove_entries(goal, absent, {});
    return goal;
  }

  AccountsScope differing_from(const AccountsState& part) const {
    AccountsScope scope;
    if (edit_.scope.in_database())
      scope = differences(database_.accounting,
                          overlaid({database_.accounting}, edit_.scope, {part.accounting}).accounting);
    scope.reservations = differing_reservations(reservations_, edit_.scope.reservations, part.reservations);
    return scope;
  }

  Result<AccountsCommands> next_commands() {
    const AccountsState& part = *operation_.goal;
    const Accounting goal = whole_goal(part);
    AccountsCommands commands = building_commands(database_.accounting, goal, refusals_);
    if (!commands.empty()) return commands;
    commands = reservation_commands(reservations_, edit_.scope.reservations, part.reservations);
    AccountsScope leaving;
    for (const AccountsCommand& command : commands) {
      if (command.words[1] == "delete") leaving.add(command.touches);
    }
    if (commands.empty()) {
      commands = removing_commands(database_, goal, removal_failed_);
      leaving = removed_entries({database_.accounting}, {goal});
      removal_failed_ = true;
    }
    if (commands.empty() || leaving.empty()) return commands;
    return clear_of_jobs(leaving).map([&] { return std::move(commands); });
  }

  // Jobs may have come since the plan was made.
  Result<void> clear_of_jobs(const AccountsScope& leaving) {
    Result<void> clear;
    const std::string awaited = run_.poll(run_.plan.barrier, [&]() -> std::string {
      const auto live = look_patiently(run_, Query::state);
      if (!live) clear = fail("the queue cannot be read, so nothing is deleted: " + live.error().cause);
      if (!live) return {};
      std::vector<std::string> ending;
      std::vector<std::string> scancel{"scancel"};
      for (const auto& [job, entry, blocks] : jobs_of(leaving, database_.accounting, *live)) {
        if (blocks && job->state == live::JobState::completing) ending.push_back(job->shown_id);
        if (!is_in_queue(*job) || (!blocks && operation_.may_delete_in_use)) continue;
        if (!operation_.cancels.contains(job->id)) {
          clear = fail(
              printable(fmt::format("{} is not deleted, since it now has job {}", entry, job->shown_id)));
          return {};
        }
        ending.push_back(job->shown_id);
        // squeue may cut an array's list short, and ends it with the limit on its tasks.
        scancel.push_back(job->pending() && job->shown_id.ends_with(']') ? job->id : job->shown_id);
      }
      if (scancel.size() > 1) {
        run_.slurm.forfeited.insert(operation_.cancels.begin(), operation_.cancels.end());
        ask({attempt(std::move(scancel))}, run_.plan.barrier);
      }
      return ending.empty() ? "" : "the end of job " + ending.front();
    });
    return awaited.empty() || !clear ? clear : fail("gave up waiting for " + awaited);
  }

  // The same commands may work a moment later, since slurmctld and slurmdbd hear of each other's changes
  // late.
  bool is_worth_trying(const AccountsCommands& commands) {
    std::vector<std::vector<std::string>> words;
    for (const AccountsCommand& command : commands) words.push_back(command.words);
    const int tries = tried_[std::move(words)]++;
    if (tries == 0) return true;
    const bool may_pass =
        tries == 1 || lost_daemon_ || (icontains(complaint_, "job") && icontains(complaint_, "active"));
    if (may_pass) run_.hosts.pause(Seconds{2});
    return may_pass;
  }

  // A few at a time, so that Ctrl-C is heard and a dead slurmdbd is noticed. Returns what they may have
  // changed.
  AccountsScope give(std::span<const AccountsCommand> commands) {
    constexpr std::size_t most_commands = 10;
    constexpr std::size_t most_entries = 500;
    AccountsScope touched;
    complaint_.clear();
    lost_daemon_ = false;
    for (std::size_t next = 0; next < commands.size() && !lost_daemon_ && !run_.interrupted();) {
      run_.observer.waiting(fmt::format("command {} of {}", next + 1, commands.size()));
      const std::size_t first = next;
      std::vector<Op> ops;
      for (std::size_t entries = 0;
           next < commands.size() && ops.size() < most_commands && entries < most_entries; ++next) {
        ops.push_back(operation_.query.op(commands[next].words));
        entries += commands[next].touches.size();
        touched.add(commands[next].touches);
        progress_.not_old.add(commands[next].touches);
        progress_.not_new.add(commands[next].touches);
      }
      progress_.touched = true;
      const Reply reply = ask(std::move(ops), run_.plan.barrier * 2);
      for (std::size_t i = 0; i < reply.answers.size(); ++i) note(commands[first + i], reply.answers[i]);
      if (!reply.ok()) complaint_ = reply.problem;
      lost_daemon_ = lost_daemon_ || !reply.ok();
    }
    return touched;
  }

  void note(const AccountsCommand& command, const Answer& answer) {
    lost_daemon_ = lost_daemon_ || has_lost_daemon(answer);
    refusals_.default_qos |= icontains(answer.text, "access to their default qos");
    refusals_.preemption_loop |= icontains(answer.text, "preemption loop");
    if (!complaint_.empty() || !sounds_like_failure(answer)) return;
    std::vector<std::string> words = command.words;
    std::erase(words, "--immediate");
    std::vector<std::string> said;
    for (const std::string_view word : split(answer.text, " \n")) said.emplace_back(word);
    complaint_ = printable(fmt::format("`{:.200}` says: {:.300}", join(words, " "), join(said, " ")));
  }

  Execution& run_;
  const SetAccounts& operation_;
  const AccountsEdit& edit_;
  AccountsProgress& progress_;
  live::LiveAccounts database_;
  LiveReservations reservations_;
  std::map<std::vector<std::vector<std::string>>, int> tried_;
  std::string complaint_;  // the first of the last round
  bool lost_daemon_ = false;
  Refusals refusals_;
  bool removal_failed_ = false;  // if any is still to do
};

}  // namespace

Problems perform(Execution& run, const SetAccounts& operation, Tasks /*tasks*/) {
  if (run.course == Course::back && run.accounts.not_old.empty()) return {};
  // What is left of a run that has failed is for a person to decide.
  if (run.course == Course::pressing_on) return {};
  const Result<void> done = AccountsSetter(run, operation).set();
  return done ? Problems{} : Problems{done.error().cause};
}

}  // namespace confc::rollout
