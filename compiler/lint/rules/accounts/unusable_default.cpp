#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/tree.h"
#include "compiler/lint/support/accounts.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Whether the association differs from its parent in what decides a job's QOS.
bool sets_qos(const accounting::Association& association) {
  return association.values.has(accounting::Attribute::qos) ||
         association.values.has(accounting::Attribute::default_qos);
}

void check_default_qos(const Context& context, const accounting::Accounting& declared,
                       const accounting::Association& association, const accounting::AttributeValues& values,
                       bool reaches_users, Report& report) {
  using accounting::Attribute;
  const accounting::NameList& usable = values.names(Attribute::qos);
  const std::string_view stated = values.text(Attribute::default_qos);
  if (std::ranges::count(usable, stated.empty() ? accounting::normal_qos : stated) > 0) return;
  const Declaration declaration = declaration_of(association);
  if (!stated.empty()) {
    if (declared.lists_qos && stated != accounting::normal_qos && declared.find_qos(stated) == nullptr)
      return;
    report.warning(
        place_of(context, declaration,
                 association.values.has(Attribute::default_qos) ? Attribute::default_qos : Attribute::qos),
        fmt::format("{} may not use its default QOS `{}`", declaration.title(), printable(stated)),
        "Add it to `QOS`, or set a `DefaultQOS` that the list has.");
  } else if (reaches_users && usable.size() != 1 && context.cluster.flags.enforce.qos) {
    report.warning(
        place_of(context, declaration, Attribute::qos),
        usable.empty()
            ? fmt::format("{} may use no QOS, so every job is rejected", declaration.title())
            : fmt::format(
                  "{} has no default QOS and may not use `normal`, so a job without --qos is rejected",
                  declaration.title()),
        usable.empty() ? "Add one to `QOS`." : "Set `DefaultQOS`.");
  }
}

void check_default_qos_of_all(const Context& context, const accounting::Accounting& declared,
                              Report& report) {
  const accounting::AssociationTree tree(declared);
  // By account: what it has in force, and the nearest association that set its QOS.
  std::unordered_map<const accounting::Association*,
                     std::pair<accounting::AttributeValues, const accounting::Association*>>
      accounts;
  std::unordered_set<const accounting::Association*> reaching_users;
  for (const accounting::Association* association : tree.top_down()) {
    const auto& [above, setter] = accounts[tree.parent(*association)];
    if (!association->is_user()) {
      accounts[association] = {inherit(above, *association), sets_qos(*association) ? association : setter};
    } else if (sets_qos(*association)) {
      check_default_qos(context, declared, *association, inherit(above, *association), true, report);
    } else if (association->key.user != "root") {
      reaching_users.insert(setter);
    }
  }
  for (const accounting::Association* account : tree.top_down()) {
    if (!account->is_user() && sets_qos(*account))
      check_default_qos(context, declared, *account, accounts.at(account).first,
                        reaching_users.contains(account), report);
  }
}

void check_default_accounts(const Context& context, const accounting::Accounting& declared, Report& report) {
  const auto& all = declared.associations;
  for (const accounting::User& user : declared.users) {
    const std::string_view account = user.default_account();
    if (account == user.first_account) continue;
    const auto next = std::ranges::lower_bound(
        all, accounting::AssociationKey{std::string(account), user.name}, {}, &accounting::Association::key);
    if (next != all.end() && next->key.account == account && next->key.user == user.name) continue;
    report.warning(
        place_of(context, declaration_of(user), accounting::Attribute::default_account),
        fmt::format("user {} is not in their default account `{}`", printable(user.name), printable(account)),
        "Add the user to that account, or name one of theirs.");
  }
}

void check_unusable_default(const Context& context, Report& report) {
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr) return;
  check_default_qos_of_all(context, *declared, report);
  check_default_accounts(context, *declared, report);
}

}  // namespace

extern const Rule unusable_default_rule{
    .name = "unusable-default",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A user may not use their default QOS or default account.",
    .explanation =
        "A job that names neither is then rejected. The default QOS and the QOS list are inherited apart, so "
        "a narrower list below can lose the default from above, and slurmdbd refuses a change that does so. "
        "Without a default, a job gets the only QOS of the list, or else `normal`.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "--- accounts.cfg\n"
        "QOS - 'high'\n"
        "Cluster - 'demo':DefaultQOS='normal'\n"
        "User - 'ann':QOS='high'\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "--- accounts.cfg\n"
        "QOS - 'high'\n"
        "Cluster - 'demo':DefaultQOS='normal'\n"
        "User - 'ann':QOS='+high'\n",
    .check = check_unusable_default,
};

}  // namespace confc::lint
