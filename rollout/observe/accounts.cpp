#include "rollout/observe/accounts.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/changes.h"
#include "compiler/accounting/read.h"
#include "compiler/diff/risks.h"
#include "compiler/source/text.h"
#include "rollout/accounts/building.h"
#include "rollout/accounts/removing.h"
#include "rollout/observe/facts.h"
#include "rollout/observe/questions.h"
#include "rollout/observe/trial.h"

namespace confc::rollout {
namespace {

OutsideUses outside_uses(const FleetFacts& facts, const AccountsFacts& found) {
  OutsideUses uses;
  const Cluster& after = facts.versions.after;
  for (const auto& [name, partitions] : named_by_partitions(after, {"QOS", "AllowQos", "DenyQos"}))
    uses.qos.emplace(name, "partition " + *partitions.begin());
  for (const auto& [name, partitions] : named_by_partitions(after, {"AllowAccounts", "DenyAccounts"}))
    uses.accounts.emplace(name, "partition " + *partitions.begin());
  for (const auto& [name, clusters] : found.others.qos)
    uses.qos.emplace(name, "cluster " + *clusters.begin());
  for (const accounting::Reservation& each : found.goal.reservations.all) {
    for (const std::string& name : each.values.names(Attribute::accounts))
      uses.accounts.emplace(name.substr(name.starts_with('-') ? 1 : 0), "reservation " + each.name);
    for (const std::string& name : each.values.names(Attribute::allowed_qos))
      uses.qos.emplace(name.substr(name.starts_with('-') ? 1 : 0), "reservation " + each.name);
  }
  if (found.has_reservations || !facts.slurm) return uses;
  for (const LiveReservation& each : facts.slurm->reservations) {
    for (const std::string& name : each.accounts) uses.accounts.emplace(name, "reservation " + each.name);
  }
  return uses;
}

class AccountsGatherer {
 public:
  AccountsGatherer(Hosts& hosts, const Intent& intent, const FleetFacts& facts)
      : hosts_(hosts), intent_(intent), wish_(intent.accounts), facts_(facts) {
    const std::string& owns = intent.options.fleet.owns;
    if (intent.options.prune)
      pruned_ = owns.empty() ? EntryKinds{true, true, true, true} : EntryKinds::named(owns);
    found_.query = accounts_query(facts.versions.after);
    if (accounting_moves(facts)) found_.query.slurm_conf = sacctmgr_excerpt(facts.versions.after);
    found_.has_database = wish_.accounts || (wish_.earlier && wish_.earlier->scope.in_database());
    found_.has_reservations =
        wish_.reservations || (wish_.earlier && !wish_.earlier->scope.reservations.empty());
  }

  Result<AccountsFacts> gather() {
    if (!facts_.site.asked_slurm) return fail("--no-health-check runs neither sacctmgr nor scontrol");
    if (auto done = found_.has_reservations ? take_reservations() : Result<void>{}; !done)
      return fail(done.error());
    if (auto done = found_.has_database ? take_database() : Result<void>{}; !done) return fail(done.error());
    found_.edit.before = within(found_.now, found_.edit.scope);
    found_.edit.after = within(found_.goal, found_.edit.scope);
    if (auto done = take_tres(); !done) return fail(done.error());
    if (changes_a_budget()) found_.budgets = read_budgets();
    return std::move(found_);
  }

 private:
  Reply ask(std::vector<Op> ops) const { return hosts_.ask(facts_.site.head, std::move(ops), reading_limit); }

  Result<void> take_reservations() {
    if (facts_.slurm && facts_.slurm->hides_reservations)
      return fail("PrivateData hides the reservations from this user");
    const auto live = reservations_in(ask(reservation_ops()), found_.query);
    if (!live) return fail(live.error());
    found_.time = live->now;
    found_.now.reservations = live->settings();
    AccountsState wanted;
    AccountsScope names;
    if (wish_.earlier) {
      wanted.reservations = wish_.earlier->after.reservations;
      names.reservations = wish_.earlier->scope.reservations;
    } else {
      auto file = accounting::read_reservations(
          {std::string(accounting::reservations_file_name), *wish_.reservations});
      if (auto whole = require_no_mistakes(file.source, file.mistakes); !whole) return whole;
      wanted.reservations = std::move(file.reservations);
      for (const accounting::Reservation& each : wanted.reservations.all)
        names.reservations.insert(each.name);
      (pruned_.reservations ? names : found_.undeclared)
          .add(removed_entries({.reservations = live->settings()}, wanted));
    }
    found_.edit.scope.reservations = differing_reservations(*live, names.reservations, wanted.reservations);
    found_.goal =
        overlaid(found_.now, found_.edit.scope, {.reservations = reconciled(*live, wanted.reservations)});
    return {};
  }

  Result<void> take_database() {
    if (!facts_.versions.after.plugins.slurmdbd) return fail("AccountingStorageType is not slurmdbd");
    auto live = database_in(ask(database_ops(found_.query)), found_.query);
    if (!live) return fail(live.error());
    const Accounting& now = found_.now.accounting = live->accounting;
    Accounting& goal = found_.goal.accounting;
    found_.others = live->others;
    AccountsScope doomed;
    if (wish_.earlier) {
      goal = with_entries(now, wish_.earlier->scope, wish_.earlier->after.accounting, doomed);
    } else {
      const auto declared = declared_accounts();
      if (!declared) return fail(declared.error());
      goal = with_declared(now, *declared, pruned_.users);
      const AccountsScope undeclared = undeclared_entries(now, *declared);
      doomed = of_kinds(undeclared, pruned_);
      found_.undeclared.add(of_kinds(undeclared, {!pruned_.qos, !pruned_.accounts, !pruned_.users}));
    }
    found_.kept = remove_entries(goal, doomed, outside_uses(facts_, found_));
    AccountsScope& scope = found_.edit.scope;
    scope.add(differences(now, goal));
    if (!scope.in_database()) return {};
    // Some entries are changed only on the way, and a run that dies there must be able to put them back.
    for (const AccountsCommand& command : building_commands(now, goal)) scope.add(command.touches);
    for (const AccountsCommand& command : removing_commands(*live, goal, true)) scope.add(command.touches);
    return {};
  }

  Result<Accounting> declared_accounts() const {
    auto file = accounting::read_accounts({std::string(accounting::accounts_file_name), *wish_.accounts});
    if (auto whole = require_no_mistakes(file.source, file.mistakes); !whole) return fail(whole.error());
    Accounting& declared = file.accounting;
    if (!declared.cluster.empty() && !iequals(declared.cluster, found_.query.cluster)) {
      return fail(printable(fmt::format("accounts.cfg is for the cluster {}, and this is {}",
                                        declared.cluster, found_.query.cluster)));
    }
    if (std::ranges::all_of(declared.users,
                            [](const auto& user) { return user.name == to_lower(user.name); }))
      return std::move(declared);
    const Reply reply = ask({found_.query.op({"sacctmgr", "show", "config"})});
    if (!reply.ok() || reply.answers[0].status != 0)
      return fail(reply.ok() ? useless("sacctmgr", reply.answers[0]) : reply.problem);
    if (icontains(reply.answers[0].text, "PreserveCaseUser") ||
        icontains(reply.answers[0].text, "PreserveCaseAll"))
      return std::move(declared);
    for (accounting::User& user : declared.users) user.name = to_lower(user.name);
    for (Association& association : declared.associations)
      association.key.user = to_lower(association.key.user);
    declared.sort();
    return std::move(declared);
  }

  Result<void> take_tres() {
    if (tres_with_limits(found_.edit.after.accounting).empty()) return {};
    const Reply reply = ask({list_in_database(facts_, "tres", "id,type,name")});
    const auto rows = reply.ok() ? database_rows(reply.answers[0], 3) : fail(reply.problem);
    if (!rows) return fail(rows.error());
    for (const DatabaseRow& row : *rows)
      found_.tres.insert(to_lower(row[2].empty() ? row[1] : row[1] + "/" + row[2]));
    return {};
  }

  // A new parent may bring its budget, and a budget that goes may uncover one that it overrode.
  bool changes_a_budget() const {
    if (!found_.edit.scope.in_database() || !facts_.slurm ||
        !diff::ends_jobs_over_budget(facts_.versions.after) ||
        std::ranges::none_of(facts_.slurm->jobs, &LiveJob::running))
      return false;
    const auto has_budget = [](const auto& entry) {
      return entry.values.has(Attribute::grp_tres_mins) || entry.values.has(Attribute::grp_wall) ||
             entry.values.has(Attribute::max_tres_mins_per_job);
    };
    return std::ranges::any_of(found_.goal.accounting.qos, has_budget) ||
           std::ranges::any_of(found_.goal.accounting.associations, has_budget);
  }

  Result<BudgetFacts> read_budgets() const {
    const Reply reply = ask({{.words = {"scontrol", "--oneliner", "show", "assoc_mgr", "flags=assoc,qos"}},
                             {.words = {"squeue", "--local", "--all", "--noheader", "--noconvert",
                                        "--states=R,S,ST,CF", "--Format=JobID:|,tres-alloc:|"}}});
    if (!reply.ok()) return fail(reply.problem);
    auto usage = live::read_usage(reply.answers[0].text);
    if (!usage) return fail(usage.error());
    BudgetFacts budgets{std::move(*usage)};
    for (const std::string_view line : split(reply.answers[1].text, "\n")) {
      if (line.starts_with("squeue: ")) continue;  // a warning
      const std::vector<std::string_view> cells = split_fields(line, '|');
      if (cells.size() != 3 || !edit_amounts(budgets.allocations[std::string(cells[0])], cells[1]))
        return fail(useless("squeue", reply.answers[1]));
    }
    return budgets;
  }

  Hosts& hosts_;
  const Intent& intent_;
  const AccountsIntent& wish_;
  const FleetFacts& facts_;
  EntryKinds pruned_;
  AccountsFacts found_;
};

}  // namespace

bool AccountsFacts::adds_qos(const std::string& name) const {
  return goal.accounting.find_qos(name) != nullptr && now.accounting.find_qos(name) == nullptr;
}

bool AccountsFacts::adds_account(const std::string& name) const {
  return goal.accounting.find_association(name) != nullptr &&
         now.accounting.find_association(name) == nullptr;
}

AccountsFacts gather_accounts(Hosts& hosts, const Intent& intent, const FleetFacts& facts) {
  if (intent.accounts.empty()) return {};
  auto found = AccountsGatherer(hosts, intent, facts).gather();
  return found ? std::move(*found) : AccountsFacts{.problem = to_string(found.error())};
}

std::map<std::string, std::set<std::string>> named_by_partitions(
    const Cluster& cluster, std::initializer_list<std::string_view> keys) {
  std::map<std::string, std::set<std::string>> named;
  for (const Partition& partition : cluster.partitions) {
    for (const std::string_view key : keys) {
      for (const std::string_view name : split(partition.settings.text(key))) {
        if (!key.starts_with("Allow") || !iequals(name, "ALL")) named[to_lower(name)].insert(partition.name);
      }
    }
  }
  return named;
}

}  // namespace confc::rollout
