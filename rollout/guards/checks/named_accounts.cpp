#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/trial.h"

// Slurm says nothing of an account in AllowAccounts that does not exist. The group that was meant is locked
// out.
namespace confc::rollout {
namespace {

std::map<std::string, std::set<std::string>> accounts_named_by(const Cluster& cluster) {
  if (!cluster.plugins.slurmdbd) return {};
  return named_by_partitions(cluster, {"AllowAccounts", "DenyAccounts"});
}

std::vector<Op> ask_named_accounts(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  if (host.name != facts.site.head || facts.accounts.has_database ||
      accounts_named_by(facts.versions.after).empty())
    return {};
  return {list_in_database(facts, "assoc", "id,cluster,account")};
}

Result<std::set<std::string>> accounts_after_run(const FleetFacts& facts) {
  std::set<std::string> known{std::string(accounting::root_account)};
  for (const accounting::Account& account : facts.accounts.goal.accounting.accounts)
    known.insert(account.name);
  for (const Answer& answer : facts.host(facts.site.head)->answers("named-accounts")) {
    const auto rows = database_rows(answer, 3);
    if (!rows) return fail(rows.error());
    for (const DatabaseRow& row : *rows) {
      if (iequals(row[1], facts.versions.after.config->value("ClusterName"))) known.insert(to_lower(row[2]));
    }
  }
  return known;
}

void check_named_accounts(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const auto named = accounts_named_by(plan.after);
  if (named.empty()) return;
  const Versions& versions = facts.versions;
  auto in_force =
      versions.before && !versions.before_is_guess ? accounts_named_by(*versions.before) : decltype(named){};
  const auto known = accounts_after_run(facts);
  const std::vector<std::string_view> candidates =
      known ? std::vector<std::string_view>(known->begin(), known->end()) : std::vector<std::string_view>{};
  for (const auto& [name, partitions] : named) {
    // A mistake that is in force already must not stop a change that has nothing to do with it.
    const bool fresh = !std::ranges::includes(in_force[name], partitions);
    if (!known && fresh) {
      return objections.refuse(printable(
          fmt::format("cannot tell whether the database has the account {}: {}", name, known.error().cause)));
    }
    if (!known || known->contains(name)) continue;
    std::string message = printable(fmt::format("the database has no account {}, which partition {} names",
                                                name, fmt::join(partitions, " and ")));
    std::string remedy =
        printable(suggestion(name, candidates, "Add the account, or take it out of the partition."));
    fresh ? objections.refuse(std::move(message), std::move(remedy))
          : objections.warn(std::move(message), std::move(remedy));
  }
}

}  // namespace

extern const Guard named_accounts_guard{
    .name = "named-accounts",
    .override_flag = "--allow-missing-accounts",
    .override_help = "Name an account in a partition that the accounting database lacks",
    .asks_slurm = true,
    .check = check_named_accounts,
    .probe = ask_named_accounts,
};

}  // namespace confc::rollout
