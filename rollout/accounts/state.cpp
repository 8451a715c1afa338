#include "rollout/accounts/state.h"

#include <algorithm>
#include <iterator>
#include <span>

#include <fmt/format.h>

#include "compiler/accounting/changes.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

const AssociationKey& name_of_entry(const Association& association) { return association.key; }

template <typename Entry>
const std::string& name_of_entry(const Entry& entry) {
  return entry.name;
}

// Calls `visit` with each kind's names in the scope, and with its entries in both states.
template <typename Scope, typename One, typename Other, typename Visit>
void for_each_kind(Scope& scope, One& one, Other& other, const Visit& visit) {
  visit(scope.qos, one.accounting.qos, other.accounting.qos);
  visit(scope.accounts, one.accounting.accounts, other.accounting.accounts);
  visit(scope.users, one.accounting.users, other.accounting.users);
  visit(scope.associations, one.accounting.associations, other.accounting.associations);
  visit(scope.reservations, one.reservations.all, other.reservations.all);
}

}  // namespace

std::size_t AccountsScope::size() const {
  return qos.size() + accounts.size() + users.size() + associations.size() + reservations.size();
}

void AccountsScope::add(const AccountsScope& more) {
  qos.insert(more.qos.begin(), more.qos.end());
  accounts.insert(more.accounts.begin(), more.accounts.end());
  users.insert(more.users.begin(), more.users.end());
  associations.insert(more.associations.begin(), more.associations.end());
  reservations.insert(more.reservations.begin(), more.reservations.end());
}

std::vector<std::string> AccountsScope::describe() const {
  std::vector<std::string> lines;
  for (const std::string& name : qos) lines.push_back("QOS " + name);
  for (const std::string& name : accounts) {
    if (!associations.contains({name})) lines.push_back("account " + name);
  }
  std::set<std::string> other_users = users;
  for (const AssociationKey& key : associations) {
    lines.push_back(to_string(key));
    other_users.erase(key.user);
  }
  for (const std::string& name : other_users) lines.push_back("user " + name);
  for (const std::string& name : reservations) lines.push_back("reservation " + name);
  return lines;
}

std::string some_entries(const AccountsScope& scope, std::size_t most) {
  const std::vector<std::string> names = scope.describe();
  const std::size_t shown = std::min(names.size(), most);
  return printable(join(std::span(names).first(shown), ", ") +
                   (shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : ""));
}

AccountsState within(const AccountsState& state, const AccountsScope& scope) {
  AccountsState part{.accounting = {.cluster = state.accounting.cluster}};
  for_each_kind(scope, state, part, [](const auto& names, const auto& all, auto& some) {
    std::ranges::copy_if(all, std::back_inserter(some),
                         [&](const auto& entry) { return names.contains(name_of_entry(entry)); });
  });
  return part;
}

AccountsState overlaid(AccountsState base, const AccountsScope& scope, const AccountsState& part) {
  for_each_kind(scope, base, part, [](const auto& names, auto& all, const auto& some) {
    const auto in_scope = [&](const auto& entry) { return names.contains(name_of_entry(entry)); };
    std::erase_if(all, in_scope);
    std::ranges::copy_if(some, std::back_inserter(all), in_scope);
  });
  base.accounting.sort();
  base.reservations.sort();
  return base;
}

AccountsScope differences(const Accounting& now, const Accounting& wanted) {
  const accounting::AccountingChanges changes = changes_between(now, wanted);
  AccountsScope scope;
  for (const auto& change : changes.qos) scope.qos.insert(change.entry().name);
  for (const auto& change : changes.accounts) scope.accounts.insert(change.entry().name);
  for (const auto& change : changes.users) scope.users.insert(change.entry().name);
  for (const auto& change : changes.associations) scope.associations.insert(change.entry().key);
  // No field clears the WCKeys, but each can be deleted.
  for (const accounting::User& user : wanted.users) {
    const accounting::User* old = now.find_user(user.name);
    if (old != nullptr && old->values.names(Attribute::wckeys) != user.values.names(Attribute::wckeys))
      scope.users.insert(user.name);
  }
  // A database that does not know the cluster lacks even what every cluster has.
  if (now.associations.empty()) {
    for (const Association& association : wanted.associations) scope.associations.insert(association.key);
    for (const accounting::User& user : wanted.users) scope.users.insert(user.name);
  }
  return scope;
}

AccountsScope removed_entries(const AccountsState& now, const AccountsState& wanted) {
  AccountsScope scope;
  for_each_kind(scope, now, wanted, [](auto& names, const auto& present, const auto& staying) {
    for (const auto& entry : present) names.insert(names.end(), name_of_entry(entry));
    for (const auto& entry : staying) names.erase(name_of_entry(entry));
  });
  return scope;
}

}  // namespace confc::rollout
