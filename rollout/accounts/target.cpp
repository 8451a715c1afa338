#include "rollout/accounts/target.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/tree.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

using accounting::root_account;

// The declared values as slurmdbd will give them back.
AttributeValues as_stored(const AttributeValues& declared, const AttributeValues* live) {
  AttributeValues values = declared;
  for (const auto& [attribute, value] : declared) {
    if (facts_of(attribute).kind != accounting::AttributeKind::text) continue;
    std::string text = to_lower(trim(declared.text(attribute)));
    std::ranges::replace_if(text, [](char c) { return c == '\'' || c == '"'; }, '`');
    const bool same = live != nullptr && iequals(trim(live->text(attribute)), text);
    values.set(attribute, same ? std::string(live->text(attribute)) : text);
  }
  if (live == nullptr) return values;
  for (const auto& [attribute, value] : *live) {
    if (!facts_of(attribute).clearable && !values.has(attribute)) values.set(attribute, value);
  }
  return values;
}

// Both are sorted by `name`. `adjust` gets each declared entry, and the live one or null.
template <typename Entry, typename Name, typename Adjust>
std::vector<Entry> merged_entries(const std::vector<Entry>& live, const std::vector<Entry>& declared,
                                  Name Entry::* name, const Adjust& adjust) {
  std::vector<Entry> entries;
  std::ranges::set_difference(live, declared, std::back_inserter(entries), {}, name, name);
  for (Entry entry : declared) {
    const auto found = std::ranges::lower_bound(live, entry.*name, {}, name);
    const Entry* old = found != live.end() && (*found).*name == entry.*name ? &*found : nullptr;
    entry.values = as_stored(entry.values, old != nullptr ? &old->values : nullptr);
    adjust(entry, old);
    entries.push_back(std::move(entry));
  }
  return entries;
}

void adjust_declared_user(accounting::User& user, const accounting::User* live, const Accounting& declared,
                          bool exact) {
  const accounting::User& stated = *declared.find_user(user.name);
  NameList wckeys = stated.values.names(Attribute::wckeys);
  if (stated.values.has(Attribute::default_wckey))
    wckeys.emplace_back(stated.values.text(Attribute::default_wckey));
  if (live == nullptr) user.values.set(Attribute::default_account, std::string(stated.default_account()));
  NameList coordinated = user.values.names(Attribute::coordinator);
  if (live != nullptr && !exact) {
    std::ranges::copy(live->values.names(Attribute::wckeys), std::back_inserter(wckeys));
    std::ranges::copy_if(live->values.names(Attribute::coordinator), std::back_inserter(coordinated),
                         [&](const std::string& name) { return declared.find_association(name) == nullptr; });
  }
  if (std::ranges::count(wckeys, user.values.text(Attribute::default_wckey)) == 0)
    user.values.erase(Attribute::default_wckey);
  user.values.set(Attribute::wckeys, std::move(wckeys));
  user.values.set(Attribute::coordinator, std::move(coordinated));
}

void adjust_declared_root(Association& root, const Association* live) {
  if (live != nullptr && root.line.number == 0 && root.values.empty()) {
    root = *live;  // the file has no Cluster line
  } else if (!root.values.has(Attribute::qos) && (live == nullptr || live->values.has(Attribute::qos))) {
    root.values.set(Attribute::qos, NameList{std::string(accounting::normal_qos)});
  }
}

// A user goes with the last association, and needs one in the default account.
void follow_associations(Accounting& accounting) {
  std::map<std::string_view, std::vector<std::string_view>> accounts;  // by user
  for (const Association& each : accounting.associations)
    accounts[each.key.user].emplace_back(each.key.account);
  std::erase_if(accounting.users,
                [&](const accounting::User& user) { return !accounts.contains(user.name); });
  for (accounting::User& user : accounting.users) {
    const std::vector<std::string_view>& own = accounts.at(user.name);
    const std::string_view chosen = user.values.text(Attribute::default_account);
    if (!chosen.empty() && std::ranges::count(own, chosen) == 0)
      user.values.set(Attribute::default_account, std::string(own.front()));
  }
  live::drop_implied_coordinators(accounting);
}

void remove_associations(Accounting& accounting, const AccountsScope& doomed,
                         std::map<std::string, std::string> needs, std::vector<std::string>& kept) {
  std::set<AssociationKey> gone;
  const accounting::AssociationTree tree(accounting);
  for (const Association* each : tree.top_down() | std::views::reverse) {
    const auto need = each->is_user() ? needs.end() : needs.find(each->key.account);
    if (doomed.associations.contains(each->key) && !each->is_root() &&
        each->key != AssociationKey{"root", "root"}) {
      if (need == needs.end()) {
        gone.insert(each->key);
        continue;
      }
      kept.push_back(fmt::format("{}, which {} needs", to_string(each->key), need->second));
    }
    needs.try_emplace(each->above(), to_string(each->key));
  }
  std::erase_if(accounting.associations, [&](const Association& each) { return gone.contains(each.key); });
  std::erase_if(accounting.accounts,
                [&](const accounting::Account& each) { return gone.contains({each.name}); });
  if (!gone.empty()) follow_associations(accounting);
}

void remove_qos(Accounting& accounting, const AccountsScope& doomed, std::map<std::string, std::string> needs,
                std::vector<std::string>& kept) {
  if (doomed.qos.empty()) return;
  for (const Association& each : accounting.associations) {
    for (const std::string& name : each.values.names(Attribute::qos))
      needs.try_emplace(name.substr(name.find_first_not_of("+-")), to_string(each.key));
    if (each.values.has(Attribute::default_qos))
      needs.try_emplace(std::string(each.values.text(Attribute::default_qos)), to_string(each.key));
  }
  const auto goes = [&](const accounting::Qos& qos) {
    return doomed.qos.contains(qos.name) && !needs.contains(qos.name) && qos.name != accounting::normal_qos;
  };
  for (std::size_t known = SIZE_MAX; std::exchange(known, needs.size()) != needs.size();) {
    for (const accounting::Qos& qos : accounting.qos) {
      if (goes(qos)) continue;
      for (const std::string& name : qos.values.names(Attribute::preempt))
        needs.try_emplace(name, "QOS " + qos.name);
    }
  }
  std::erase_if(accounting.qos, goes);
  for (const accounting::Qos& qos : accounting.qos) {
    if (doomed.qos.contains(qos.name) && needs.contains(qos.name))
      kept.push_back(fmt::format("QOS {}, which {} names", qos.name, needs.at(qos.name)));
  }
}

}  // namespace

EntryKinds EntryKinds::named(std::string_view list) {
  const auto has = [&](std::string_view kind) { return std::ranges::count(split(list, ", "), kind) != 0; };
  return {has("qos"), has("accounts"), has("users"), has("reservations")};
}

AccountsScope of_kinds(AccountsScope scope, EntryKinds kinds) {
  if (!kinds.qos) scope.qos.clear();
  if (!kinds.accounts) scope.accounts.clear();
  if (!kinds.users) scope.users.clear();
  if (!kinds.reservations) scope.reservations.clear();
  std::erase_if(scope.associations,
                [&](const AssociationKey& key) { return key.user.empty() ? !kinds.accounts : !kinds.users; });
  return scope;
}

Accounting with_declared(Accounting live, const Accounting& declared, bool exact_users) {
  const auto as_it_is = [](const auto& /*entry*/, const auto* /*old*/) {};
  live.qos = merged_entries(live.qos, declared.qos, &accounting::Qos::name, as_it_is);
  live.accounts = merged_entries(live.accounts, declared.accounts, &accounting::Account::name, as_it_is);
  live.users = merged_entries(live.users, declared.users, &accounting::User::name,
                              [&](accounting::User& user, const accounting::User* old) {
                                adjust_declared_user(user, old, declared, exact_users);
                              });
  live.associations = merged_entries(live.associations, declared.associations, &Association::key,
                                     [](Association& association, const Association* old) {
                                       if (association.is_root()) adjust_declared_root(association, old);
                                     });
  live.sort();
  live::drop_implied_coordinators(live);
  return live;
}

Accounting with_entries(const Accounting& live, const AccountsScope& scope, const Accounting& part,
                        AccountsScope& absent) {
  AccountsState all{live};
  const AccountsState wanted = within({part}, scope);
  absent = removed_entries(within(all, scope), wanted);
  return overlaid(std::move(all), removed_entries(wanted, {}), wanted).accounting;
}

std::set<std::string> tres_with_limits(const Accounting& accounting) {
  std::set<std::string> names;
  const auto add = [&](const AttributeValues& values) {
    for (const auto& [attribute, value] : values) {
      for (const accounting::TresAmount& amount : values.tres(attribute)) names.insert(amount.name);
    }
  };
  for (const accounting::Qos& qos : accounting.qos) add(qos.values);
  for (const Association& association : accounting.associations) add(association.values);
  return names;
}

AccountsScope undeclared_entries(const Accounting& live, const Accounting& declared) {
  AccountsScope scope = removed_entries({live}, {declared});
  const std::string root(root_account);
  // A file without lines of a kind says nothing of which exist.
  if (!declared.lists_qos) scope.qos.clear();
  if (declared.associations.empty()) scope = {.qos = std::move(scope.qos)};
  scope.qos.erase(std::string(accounting::normal_qos));
  scope.users.erase(root);
  scope.associations.erase({root});
  scope.associations.erase({root, root});
  return scope;
}

std::vector<std::string> remove_entries(Accounting& accounting, const AccountsScope& doomed,
                                        OutsideUses uses) {
  std::vector<std::string> kept;
  remove_associations(accounting, doomed, std::move(uses.accounts), kept);
  remove_qos(accounting, doomed, std::move(uses.qos), kept);
  return kept;
}

}  // namespace confc::rollout
