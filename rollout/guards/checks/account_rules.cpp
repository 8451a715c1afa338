#include <algorithm>

#include <fmt/format.h>

#include "compiler/accounting/tree.h"
#include "compiler/source/text.h"
#include "rollout/accounts/default_qos.h"
#include "rollout/guards/guard.h"

// What slurmdbd would refuse halfway, and lint cannot see for want of the entries that the files leave out.
namespace confc::rollout {
namespace {

void check_default_qos_use(const AccountsFacts& accounts, Objections& objections) {
  const Accounting& goal = accounts.goal.accounting;
  const accounting::AssociationTree tree(goal);
  const auto changes_qos = [&](const Association& each) {
    const Association* old =
        accounts.now.accounting.find_association(each.key.account, each.key.user, each.key.partition);
    return old == nullptr || old->parent != each.parent ||
           old->values.names(Attribute::qos) != each.values.names(Attribute::qos) ||
           old->values.text(Attribute::default_qos) != each.values.text(Attribute::default_qos);
  };
  std::vector<const Association*> shut_out;
  for (const AssociationKey& key : without_their_default(goal)) {
    const Association* association = goal.find_association(key.account, key.user, key.partition);
    const Association* above = association;
    while (above != nullptr && !changes_qos(*above)) above = tree.parent(*above);
    if (above != nullptr) shut_out.push_back(association);
  }
  if (shut_out.empty()) return;
  objections.refuse(
      printable(fmt::format(
          "{} could not use its default QOS {}{}", to_string(shut_out.front()->key),
          tree.effective(*shut_out.front()).text(Attribute::default_qos),
          shut_out.size() == 1 ? "" : fmt::format(", and likewise {} more", shut_out.size() - 1))),
      "slurmdbd refuses that. Keep the QOS in the list, or declare another DefaultQOS.");
}

void check_limited_tres(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  for (const std::string& tres : tres_with_limits(facts.accounts.edit.after.accounting)) {
    const bool comes = plan.reloads_controller() && plan.after.config->option("AccountingStorageTRES", tres);
    if (facts.accounts.tres.contains(tres) || comes) continue;
    objections.refuse(
        printable(fmt::format("a limit is on the TRES {}, which the database does not have", tres)),
        "Add it to AccountingStorageTRES. The same run then sets the limit.");
  }
}

void check_account_rules(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!facts.accounts.edit.scope.in_database()) return;
  check_default_qos_use(facts.accounts, objections);
  check_limited_tres(facts, plan, objections);
}

}  // namespace

extern const Guard account_rules_guard{
    .name = "account-rules",
    .check = check_account_rules,
};

}  // namespace confc::rollout
