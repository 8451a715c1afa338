#include "rollout/accounts/building.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "compiler/accounting/tree.h"
#include "compiler/source/text.h"
#include "rollout/accounts/default_qos.h"
#include "rollout/accounts/members.h"
#include "rollout/accounts/preemption.h"

namespace confc::rollout {
namespace {

using Words = std::vector<std::string>;

void add_qos_commands(const Accounting& now, const Accounting& wanted, AccountsCommands& commands) {
  for (const accounting::Qos& qos : wanted.qos) {
    const accounting::Qos* old = now.find_qos(qos.name);
    const AttributeValues before = old != nullptr ? old->values : AttributeValues{};
    const Words settings =
        settings_between(before, qos.values, accounting::Entity::qos, {Attribute::preempt});
    const AccountsScope touched{.qos = {qos.name}};
    if (old == nullptr) {
      commands.push_back(sacctmgr({"add", "qos", "name=" + qos.name}, settings, touched));
    } else if (!settings.empty()) {
      commands.push_back(sacctmgr({"modify", "qos", "where", "name=" + qos.name, "set"}, settings, touched));
    }
  }
}

// Changes the accounts' own associations from one waypoint to the next.
class AccountMover {
 public:
  AccountMover(const Accounting& from, const Waypoint& to, bool by_detour, AccountsCommands& commands)
      : from_(from), to_(to.accounting), tree_(to.accounting), commands_(commands) {
    if (by_detour) members_ = to.from_the_bottom ? &to_ : &from_;
    std::ranges::copy_if(tree_.top_down(), std::back_inserter(order_),
                         [](const Association* each) { return !each->is_user(); });
    if (to.from_the_bottom) std::ranges::reverse(order_);
  }

  void move() {
    for (const Association* goal : order_) {
      const Association* old = from_.find_association(goal->key.account);
      if (old == nullptr) {
        add(*goal);
        continue;
      }
      lend_default(*old, *goal, '+');
      modify(*old, *goal);
      lend_default(*old, *goal, '-');
    }
  }

 private:
  void add(const Association& goal) {
    const std::string& name = goal.key.account;
    const accounting::Account* entry = to_.find_account(name);
    Words settings = settings_between({}, entry != nullptr ? entry->values : AttributeValues{});
    std::ranges::move(settings_between({}, goal.values), std::back_inserter(settings));
    commands_.push_back(
        sacctmgr({"add", "account", "name=" + name, "cluster=" + to_.cluster, "parent=" + goal.parent},
                 settings, {.accounts = {name}, .associations = {goal.key}}));
  }

  void set(const AssociationKey& key, const Words& settings) {
    if (settings.empty()) return;
    commands_.push_back(
        sacctmgr({"modify", "account", "where", "name=" + key.account, "cluster=" + to_.cluster, "set"},
                 settings, {.associations = {key}}));
  }

  void modify(const Association& old, const Association& goal) {
    if (old.parent != goal.parent) set(goal.key, {"parent=" + goal.parent});
    AttributeValues before = old.values;
    if (!needs_emptying(before.names(Attribute::qos), goal.values.names(Attribute::qos)))
      return set(goal.key, settings_between(before, goal.values));
    // With its own list emptied it has only its parent's, so lists above lend the defaults that this lacks.
    std::map<AssociationKey, NameList> loans;
    for (const std::string& qos : goal.is_root() ? NameList{} : defaults_at_stake(goal))
      loans[lender_of(qos, tree_.parent(goal))->key].push_back(qos);
    for (const auto& [lender, names] : loans) set(lender, {"QOS=+" + join(names, ",+")});
    set(goal.key, {"QOS="});
    before.erase(Attribute::qos);
    set(goal.key, settings_between(before, goal.values));
    for (const auto& [lender, names] : loans) set(lender, {"QOS=-" + join(names, ",-")});
  }

  // Slurm 22.05 wants every user of an account to have its new default QOS, even one with another default.
  void lend_default(const Association& old, const Association& goal, char sign) {
    const std::string qos(goal.values.text(Attribute::default_qos));
    if (members_ == nullptr || qos.empty() || qos == old.values.text(Attribute::default_qos)) return;
    for (const Association& each : members_->associations) {
      const AssociationKey& key = each.key;
      if (!each.is_user() || key.account != goal.key.account) continue;
      const NameList& own = each.values.names(Attribute::qos);
      const bool lacks = edits_inherited(own) ? std::ranges::count(own, "-" + qos) != 0
                                              : !own.empty() && std::ranges::count(own, qos) == 0;
      if (!lacks) continue;
      commands_.push_back(sacctmgr({"modify", "user", "where", "name=" + key.user, "account=" + key.account,
                                    "partition=" + key.partition, "cluster=" + to_.cluster, "set"},
                                   Words{"QOS=" + (sign + qos)}, {.associations = {key}}));
    }
  }

  // The account at or above this one that keeps the QOS from it. Only there does "-x" undo "+x" exactly.
  const Association* lender_of(const std::string& qos, const Association* account) const {
    const NameList& own = account->values.names(Attribute::qos);
    const bool decides = account->is_root() || (!own.empty() && !edits_inherited(own)) ||
                         std::ranges::count(own, "-" + qos) != 0;
    return decides ? account : lender_of(qos, tree_.parent(*account));
  }

  // The default QOS at and below an account that its parent may not use.
  NameList defaults_at_stake(const Association& account) const {
    const AttributeValues above = tree_.effective(*tree_.parent(account));
    std::set<std::string> names;
    std::vector<const Association*> open{&account};
    while (!open.empty()) {
      const Association& each = *open.back();
      open.pop_back();
      std::ranges::copy(tree_.children(each), std::back_inserter(open));
      const Association* old = from_.find_association(each.key.account, each.key.user, each.key.partition);
      if (old != nullptr && old->values.has(Attribute::default_qos))
        names.emplace(old->values.text(Attribute::default_qos));
    }
    NameList lacking;
    std::ranges::set_difference(names, above.names(Attribute::qos), std::back_inserter(lacking));
    return lacking;
  }

  const Accounting& from_;
  const Accounting& to_;
  const Accounting* members_ = nullptr;  // the users as they are meanwhile; only on the detour
  accounting::AssociationTree tree_;
  std::vector<const Association*> order_;
  AccountsCommands& commands_;
};

// For each list of words, the users that need it.
using UsersByWords = std::map<Words, Words>;

void add_for_users(const UsersByWords& groups, const Words& verb, AccountsCommands& commands) {
  for (const auto& [words, users] : groups) {
    for (const std::span<const std::string> names : in_lists(users)) {
      Words start = verb;
      start.push_back("name=" + join(names));
      commands.push_back(sacctmgr(std::move(start), words, {.users = {names.begin(), names.end()}}));
    }
  }
}

NameList only_in(const AttributeValues& one, const AttributeValues& other, Attribute attribute) {
  NameList names;
  std::ranges::set_difference(one.names(attribute), other.names(attribute), std::back_inserter(names));
  return names;
}

// What belongs to the user and to no one association.
void add_user_commands(const Accounting& now, const Accounting& wanted, AccountsCommands& commands) {
  const std::string here = "cluster=" + wanted.cluster;
  UsersByWords adding, setting, demoting, deleting, appointing, dismissing;
  for (const accounting::User& user : wanted.users) {
    const accounting::User* old = now.find_user(user.name);
    AttributeValues before = old != nullptr ? old->values : AttributeValues{};
    // A user's first association gives the default account, and that one is added first.
    if (old == nullptr)
      before.set(Attribute::default_account, std::string(user.values.text(Attribute::default_account)));
    if (const NameList keys = only_in(user.values, before, Attribute::wckeys); !keys.empty())
      adding[{here, "WCKeys=" + join(keys)}].push_back(user.name);
    for (const std::string& setting_word : settings_between(before, user.values, accounting::Entity::user,
                                                            {Attribute::wckeys, Attribute::coordinator})) {
      // Rights go last: they may be those with which this run works.
      const bool demotes = istarts_with(setting_word, "AdminLevel=") && before.has(Attribute::admin_level);
      (demotes ? demoting : setting)[{here, "set", setting_word}].push_back(user.name);
    }
    if (const NameList keys = only_in(before, user.values, Attribute::wckeys); !keys.empty())
      deleting[{here, "WCKeys=" + join(keys)}].push_back(user.name);
    if (const NameList accounts = only_in(before, user.values, Attribute::coordinator); !accounts.empty())
      dismissing[{"account=" + join(accounts)}].push_back(user.name);
    if (const NameList accounts = only_in(user.values, before, Attribute::coordinator); !accounts.empty())
      appointing[{"account=" + join(accounts)}].push_back(user.name);
  }
  add_for_users(adding, {"add", "user"}, commands);
  add_for_users(setting, {"modify", "user", "where"}, commands);
  add_for_users(deleting, {"delete", "user", "where"}, commands);
  add_for_users(dismissing, {"delete", "coordinator"}, commands);
  add_for_users(appointing, {"add", "coordinator"}, commands);
  add_for_users(demoting, {"modify", "user", "where"}, commands);
}

}  // namespace

AccountsCommands building_commands(const Accounting& now, const Accounting& wanted, Refusals refusals) {
  AccountsCommands commands;
  add_qos_commands(now, wanted, commands);
  add_preempt_commands(now, wanted, refusals.preemption_loop, commands);
  if (now.associations.empty()) {
    if (wanted.associations.empty()) return commands;
    commands.push_back(sacctmgr({"add", "cluster", "name=" + wanted.cluster}, {},
                                {.associations = {{std::string(accounting::root_account)}}}));
    return commands;
  }
  const std::vector<Waypoint> way = waypoints(now, before_removals(now, wanted));
  const Accounting* from = &now;
  for (const Waypoint& to : way) {
    if (to.from_the_bottom) add_member_commands(*from, to.accounting, commands);
    AccountMover(*from, to, refusals.default_qos, commands).move();
    if (!to.from_the_bottom) add_member_commands(*from, to.accounting, commands);
    from = &to.accounting;
  }
  for (const accounting::Account& account : wanted.accounts) {
    const accounting::Account* old = now.find_account(account.name);
    const Words settings = old != nullptr ? settings_between(old->values, account.values) : Words{};
    if (settings.empty()) continue;
    commands.push_back(sacctmgr({"modify", "account", "where", "name=" + account.name, "set"}, settings,
                                {.accounts = {account.name}}));
  }
  add_user_commands(now, wanted, commands);
  return commands;
}

}  // namespace confc::rollout
