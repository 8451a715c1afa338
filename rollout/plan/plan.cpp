#include "rollout/plan/plan.h"

#include <algorithm>

#include "rollout/plan/account_steps.h"
#include "rollout/plan/canaries.h"
#include "rollout/plan/declared_lint.h"
#include "rollout/plan/harm.h"
#include "rollout/plan/kinds.h"
#include "rollout/plan/method.h"
#include "rollout/plan/roles.h"
#include "rollout/plan/slurmdbd_steps.h"
#include "rollout/plan/steps.h"

namespace confc::rollout {
namespace {

void find_changes(const FleetFacts& facts, Plan& plan) {
  const Versions& versions = facts.versions;
  if (versions.before) plan.changes = diff::compare(*versions.before, versions.after);
  const std::vector<diff::Change> extra = file_changes(facts, plan.intent);
  plan.changes.insert(plan.changes.end(), extra.begin(), extra.end());
  plan.needs = diff::most_needed(plan.changes);
}

// A slurmd may stay stopped for SlurmdTimeout before its jobs are failed, and undoing takes as long as doing.
void set_deadlines(const FleetFacts& facts, Plan& plan) {
  std::uint64_t timeout = plan.after.config->number("SlurmdTimeout");
  if (const auto& before = facts.versions.before; before && before->config->number("SlurmdTimeout") != 0) {
    timeout = std::min(timeout, before->config->number("SlurmdTimeout"));
  }
  const Seconds whole{timeout == 0 ? 300 : static_cast<Seconds::rep>(std::min<std::uint64_t>(timeout, 3600))};
  plan.barrier = std::clamp(whole / 4, Seconds{15}, Seconds{150});
  plan.patience = std::clamp(whole / 3, Seconds{30}, Seconds{300});
  if (plan.intent.options.timeout.count() > 0) plan.barrier = plan.patience = plan.intent.options.timeout;
}

std::size_t room_for_failures(const Plan& plan) {
  const auto hosts = std::ranges::count_if(
      plan.hosts, [](const HostPlan& host) { return host.reached() && !host.is_controller(); });
  const std::string& share = plan.intent.options.fleet.max_failed;
  return spec::share_of(share.empty() ? "1%" : share, static_cast<std::uint64_t>(hosts)).value_or(0);
}

}  // namespace

std::string_view to_string(Role role) {
  constexpr std::array<std::string_view, 7> names{"controller", "backup", "node",    "dynamic",
                                                  "sackd",      "login",  "slurmdbd"};
  return names[static_cast<std::size_t>(role)];
}

std::string_view to_string(Method method) {
  constexpr std::array<std::string_view, 6> names{"none",     "stop-start", "reconfigure",
                                                  "catch-up", "files-only", "accounts-only"};
  return names[static_cast<std::size_t>(method)];
}

bool Plan::refused() const {
  return std::ranges::count(findings, GuardFinding::Level::refusal, &GuardFinding::level) != 0;
}

bool Plan::changes_controller() const {
  return std::ranges::any_of(
      hosts, [](const HostPlan& host) { return host.role == Role::controller && host.is_changed(); });
}

std::set<Task> Plan::stopped() const {
  std::set<Task> tasks;
  for (const Action* action : actions_of(waves)) {
    if (action->is<StopDaemons>()) tasks.insert(action->tasks.begin(), action->tasks.end());
  }
  return tasks;
}

std::vector<std::string> Plan::skipped_hosts() const {
  std::vector<std::string> names;
  for (const HostPlan& host : hosts) {
    if (host.presence == Presence::unreachable || host.presence == Presence::refused)
      names.push_back(host.name);
  }
  return names;
}

bool changes_hosts(const FleetFacts& facts, const Intent& intent) {
  Plan plan{.intent = intent,
            .site = facts.site,
            .after = facts.versions.after,
            .hosts = plan_hosts(facts, intent)};
  choose_method(facts, plan);
  return plan.method != Method::none;
}

Plan draft_plan(const FleetFacts& facts, const Intent& intent) {
  Plan plan{.intent = intent,
            .site = facts.site,
            .after = facts.versions.after,
            .old_files = facts.versions.old_files};
  plan.only_controllers = facts.only_controllers;
  plan.diagnostics = lint_intent(facts, intent);
  plan.hosts = plan_hosts(facts, intent);
  plan.drift = group_hosts(facts, facts.versions.on_disk);
  for (HostGroup& group : plan.drift) {
    // A node may well lack or have its own copy of a file that the rollout leaves alone.
    std::erase_if(group.files,
                  [&](const FileDrift& file) { return find_file(intent.files, file.name) == nullptr; });
  }
  std::erase_if(plan.drift, [](const HostGroup& group) { return group.files.empty(); });
  find_changes(facts, plan);
  choose_method(facts, plan);
  assign_kinds(facts, plan);
  assign_waves(facts, plan);
  find_harm(facts, plan);
  if (intent.options.drain && facts.slurm && !plan.at_risk.empty())
    plan.last_end = last_end_of(plan.at_risk, facts.slurm->settings.time);
  plan.max_failed = room_for_failures(plan);
  set_deadlines(facts, plan);
  plan_slurmdbd(facts, plan);
  plan_accounts(facts, plan);
  if (plan.method == Method::none) return plan;
  if (plan.method != Method::accounts_only) plan_waves(facts, plan);
  add_slurmdbd_steps(facts, plan);
  add_account_steps(facts, plan);
  return plan;
}

}  // namespace confc::rollout
