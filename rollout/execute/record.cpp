#include "rollout/execute/record.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace confc::rollout {
namespace {

constexpr std::size_t max_recorded_changes = 20;

// Of the files that the controller had, those that the run replaces or removes.
RunFiles files_of(const Plan& plan) {
  std::set<std::string> removed(plan.intent.removals.begin(), plan.intent.removals.end());
  for (const HostPlan& host : plan.hosts)
    removed.insert(host.files.removals.begin(), host.files.removals.end());
  RunFiles files{.after = plan.intent.files,
                 .removed = {removed.begin(), removed.end()},
                 .accounts = plan.accounts.edit,
                 .slurmdbd = plan.slurmdbd};
  for (const ManagedFile& file : plan.old_files) {
    if (find_file(files.after, file.name) != nullptr || removed.contains(file.name))
      files.before.push_back(file);
  }
  return files;
}

// Doubts from earlier runs stand until a run that reaches the host has succeeded.
std::vector<std::string> with_old_doubts(std::vector<std::string> hosts, const Plan& plan, bool succeeded) {
  for (const HostPlan& host : plan.hosts) {
    if (host.unsettled && !(succeeded && host.reached())) hosts.push_back(host.name);
  }
  return hosts;
}

// Every contact reads the last entry, so it stays small. `confc status` has the whole list.
std::vector<std::string> with_old_account_doubts(std::vector<std::string> entries, const Plan& plan,
                                                 bool settled) {
  constexpr std::size_t most = 200;
  if (entries.size() > most) {
    entries[most] = fmt::format("and {} more", entries.size() - most);
    entries.resize(most + 1);
  }
  return entries.empty() && !settled && plan.site.last_run ? plan.site.last_run->accounts_in_doubt : entries;
}

Tally still_left_behind(const Plan& plan, const std::vector<std::string>& unsettled) {
  Tally hosts;
  for (const HostPlan& host : plan.hosts) {
    if (!host.left_behind.empty() && std::ranges::count(unsettled, host.name) != 0)
      hosts.add(host.name, host.left_behind);
  }
  return hosts;
}

}  // namespace

Run open_run(const Plan& plan, const Operator& who) {
  const std::optional<Run>& last = plan.site.last_run;
  Run run{.id = next_run_id(who.time, last ? last->id : ""),
          .command = plan.intent.command,
          .who = who.who,
          .source = plan.intent.source,
          .old_digest = digest_of(files_of(plan).before),
          .new_digest = digest_of(plan.intent.files),
          .release = plan.after.release(),
          .options = plan.intent.options,
          .provenance = plan.intent.provenance,
          .skipped = plan.skipped_hosts(),
          .up_nodes = plan.baseline.up_nodes,
          .partition_states = plan.baseline.partition_states};

  for (const diff::Change& change : plan.changes) {
    if (run.changes.size() == max_recorded_changes) {
      run.changes.push_back(fmt::format("and {} more", plan.changes.size() - max_recorded_changes));
      break;
    }
    run.changes.push_back(diff::describe(change));
  }
  for (const Action* action : actions_of(plan.waves)) {
    if (action->is<StageFiles>()) run.hosts = action->hosts();
  }
  run.changes_more = plan.accounts.edit || plan.slurmdbd;
  run.accounts_in_doubt = with_old_account_doubts(
      plan.accounts.edit ? plan.accounts.edit->scope.describe() : std::vector<std::string>{}, plan, false);
  run.unsettled = with_old_doubts(run.hosts, plan, false);
  run.left_behind = still_left_behind(plan, run.unsettled);
  if (last && !last->unsettled.empty()) {
    run.daemons = last->daemons;
    run.up_nodes.insert(run.up_nodes.end(), last->up_nodes.begin(), last->up_nodes.end());
  }
  for (const HostPlan& host : plan.hosts) {
    for (const Daemon daemon : all_daemons) {
      if (host.daemons[daemon].runs || host.daemons[daemon].should_run)
        run.daemons[std::string(daemon_names[daemon])].push_back(host.name);
    }
  }
  return run;
}

Run close_run(Run run, const Plan& plan, const Outcome& outcome, Milliseconds time) {
  const bool succeeded = outcome.on_new_files && outcome.problems.empty();
  run.status = outcome.status;
  run.accounts_in_doubt = with_old_account_doubts(outcome.accounts_in_doubt, plan,
                                                  outcome.on_new_files && plan.accounts.takes_charge);
  run.seconds = static_cast<std::uint64_t>(std::chrono::ceil<Seconds>(time).count());
  if (!outcome.problems.empty()) run.problem = outcome.problems.front().substr(0, 500);
  run.unsettled = with_old_doubts(outcome.unsettled.names(), plan, succeeded);
  run.left_behind = still_left_behind(plan, run.unsettled);
  for (const auto& [why, hosts] : outcome.left_behind.hosts) {
    for (const std::string& host : hosts) {
      run.left_behind.remove(host);
      run.left_behind.add(host, why);
      run.unsettled.push_back(host);
    }
  }
  if (run.unsettled.empty()) {
    run.daemons.clear();
    run.up_nodes.clear();
  }
  if (run.unsettled.empty() || (succeeded && outcome.reopened)) run.partition_states.clear();
  return run;
}

Run while_waiting(Run run, const Plan& plan) {
  run.status = Run::Status::waiting;
  run.accounts_in_doubt = with_old_account_doubts({}, plan, false);
  run.unsettled = with_old_doubts({}, plan, false);
  return run;
}

Op record_run(const Run& run) {
  return {Verb::record, {run.id + ".run"}, std::make_shared<std::string>(encode_run(run))};
}

Op record_files(const Plan& plan, const std::string& id) {
  return {Verb::record, {id + ".files"}, std::make_shared<std::string>(encode_run_files(files_of(plan)))};
}

}  // namespace confc::rollout
