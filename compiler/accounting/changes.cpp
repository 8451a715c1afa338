#include "compiler/accounting/changes.h"

#include <type_traits>
#include <utility>

#include "compiler/accounting/defaults.h"
#include "compiler/accounting/times.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

const AttributeValue* stated_value(const AttributeValues& values, Attribute attribute, Entity entity) {
  const AttributeValue* value = values.find(attribute);
  return value != nullptr && is_fallback(attribute, *value, entity) ? nullptr : value;
}

bool same_to_slurm(const AttributeFacts& facts, const AttributeValue* a, const AttributeValue* b) {
  if (a == nullptr || b == nullptr) return a == b;
  if (facts.kind != AttributeKind::text || *a == *b) return *a == *b;
  const auto& one = std::get<std::string>(*a);
  const auto& other = std::get<std::string>(*b);
  if (facts.attribute == Attribute::start_time || facts.attribute == Attribute::end_time)
    return calendar_seconds(one) ? calendar_seconds(one) == calendar_seconds(other) : iequals(one, other);
  if (facts.attribute == Attribute::nodes) {
    const auto names = expand_hosts(one).map(distinct_hosts);
    const auto other_names = expand_hosts(other).map(distinct_hosts);
    return (iequals(one, "ALL") && iequals(other, "ALL")) || (names && other_names && *names == *other_names);
  }
  return !facts.keeps_case && iequals(one, other);
}

// What a new database has, for the entries that every database has.
template <typename T>
std::optional<T> built_in(const T& like) {
  if constexpr (std::is_same_v<T, Qos>) {
    if (like.name == normal_qos) return Qos{like.name};
  } else if constexpr (std::is_same_v<T, User>) {
    User root{"root"};
    root.values.set(Attribute::default_account, std::string(root_account));
    root.values.set(Attribute::admin_level, std::string("Administrator"));
    if (like.name == root.name) return root;
  } else if constexpr (std::is_same_v<T, Association>) {
    if (like.key.account == root_account && like.key.partition.empty() &&
        (like.is_root() || like.key.user == "root"))
      return Association{like.key};
  }
  return std::nullopt;
}

AttributeValues with_default_qos(AttributeValues values) {
  if (!values.has(Attribute::qos)) values.set(Attribute::qos, NameList{std::string(normal_qos)});
  return values;
}

template <typename T>
void compare_entries(const T& before, const T& after, Entity entity, std::vector<EntityChange<T>>& changes) {
  if (before == after) return;
  std::vector<AttributeChange> attributes = changes_between(before.values, after.values, entity);
  bool moved = false;
  if constexpr (std::is_same_v<T, Association>) {
    moved = before.parent != after.parent;
    if (after.is_root())
      attributes = changes_between(with_default_qos(before.values), with_default_qos(after.values));
  }
  if (moved || !attributes.empty()) changes.push_back({before, after, std::move(attributes)});
}

template <typename T, typename Key>
std::vector<EntityChange<T>> compare_lists(const std::vector<T>& before, const std::vector<T>& after,
                                           Key T::* key, Entity entity) {
  std::vector<EntityChange<T>> changes;
  auto old_entry = before.begin();
  auto new_entry = after.begin();
  while (old_entry != before.end() || new_entry != after.end()) {
    const auto order = old_entry == before.end()  ? std::strong_ordering::greater
                       : new_entry == after.end() ? std::strong_ordering::less
                                                  : (*old_entry).*key <=> (*new_entry).*key;
    if (std::is_lt(order)) {
      if (!built_in(*old_entry)) changes.push_back({.before = *old_entry});
    } else if (std::is_eq(order)) {
      compare_entries(*old_entry, *new_entry, entity, changes);
    } else if (const auto there = built_in(*new_entry)) {
      compare_entries(*there, *new_entry, entity, changes);
    } else {
      changes.push_back({.after = *new_entry});
    }
    if (std::is_lteq(order)) ++old_entry;
    if (std::is_gteq(order)) ++new_entry;
  }
  return changes;
}

// Stating what sacctmgr would have filled in changes nothing.
template <typename T, typename IsImplied>
void drop_implied(std::vector<EntityChange<T>>& changes, IsImplied is_default) {
  for (EntityChange<T>& change : changes) {
    std::erase_if(change.attributes, [&](const AttributeChange& each) {
      return !each.before && is_default(*change.before, each.attribute, *each.after);
    });
  }
  std::erase_if(changes, [](const EntityChange<T>& change) {
    return change.before && change.after && change.attributes.empty();
  });
}

}  // namespace

std::vector<AttributeChange> changes_between(const AttributeValues& before, const AttributeValues& after,
                                             Entity entity) {
  std::vector<AttributeChange> changes;
  auto old_item = before.begin();
  auto new_item = after.begin();
  while (old_item != before.end() || new_item != after.end()) {
    const bool old_is_next =
        new_item == after.end() || (old_item != before.end() && old_item->attribute < new_item->attribute);
    const Attribute attribute = old_is_next ? old_item->attribute : new_item->attribute;
    if (old_item != before.end() && old_item->attribute == attribute) ++old_item;
    if (!old_is_next) ++new_item;

    const AttributeFacts& facts = facts_of(attribute);
    const AttributeValue* was = stated_value(before, attribute, entity);
    const AttributeValue* is = stated_value(after, attribute, entity);
    if (same_to_slurm(facts, was, is) || (is == nullptr && !facts.clearable)) continue;
    AttributeChange& change = changes.emplace_back(AttributeChange{attribute});
    if (const AttributeValue* value = before.find(attribute)) change.before = *value;
    if (const AttributeValue* value = after.find(attribute)) change.after = *value;
  }
  return changes;
}

AccountingChanges changes_between(const Accounting& before, const Accounting& after) {
  AccountingChanges changes{
      .accounts = compare_lists(before.accounts, after.accounts, &Account::name, Entity::account),
      .users = compare_lists(before.users, after.users, &User::name, Entity::user),
      .associations =
          compare_lists(before.associations, after.associations, &Association::key, Entity::association)};
  if (before.lists_qos && after.lists_qos)
    changes.qos = compare_lists(before.qos, after.qos, &Qos::name, Entity::qos);
  const auto by_itself = [](const auto& entry, Attribute attribute, const AttributeValue& value) {
    return is_implied(entry, attribute, value);
  };
  drop_implied(changes.qos, by_itself);
  drop_implied(changes.users, by_itself);
  drop_implied(changes.accounts,
               [&](const Account& account, Attribute attribute, const AttributeValue& value) {
                 return is_implied(before, account, attribute, value);
               });
  return changes;
}

std::vector<EntityChange<Reservation>> changes_between(const Reservations& before,
                                                       const Reservations& after) {
  return compare_lists(before.all, after.all, &Reservation::name, Entity::reservation);
}

}  // namespace confc::accounting
