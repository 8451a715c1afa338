#include "rollout/journal/stored_accounts.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace confc::rollout {
namespace {

using accounting::Entity;

Stored store_values(const AttributeValues& values) {
  Stored map = Stored::object();
  for (const auto& [attribute, value] : values)
    map[std::string(facts_of(attribute).spec)] = bytes_as_text(format_value(attribute, value));
  return map;
}

AttributeValues stored_values(const Stored& map, Entity entity) {
  AttributeValues values;
  const std::span<const Attribute> known = attributes_of(entity);
  for (const auto& item : map.items()) {
    const auto attribute =
        std::ranges::find(known, item.key(), [](Attribute each) { return facts_of(each).spec; });
    const std::string text = text_as_bytes(item.value().get<std::string>());
    if (attribute != known.end() && facts_of(*attribute).kind == accounting::AttributeKind::text) {
      values.set(*attribute, text);
    } else if (attribute == known.end() || !values.read(*attribute, text)) {
      throw std::runtime_error(
          fmt::format("{:.40} is no field of a {}, or has a bad value", item.key(), to_string(entity)));
    }
  }
  return values;
}

// One item for each name, with the entry on either side where it exists there.
template <typename Entry>
Stored store_kind(const std::set<std::string>& names, const std::vector<Entry>& before,
                  const std::vector<Entry>& after) {
  Stored list = Stored::array();
  for (const std::string& name : names) {
    Stored& item = list.emplace_back(Stored{{"name", bytes_as_text(name)}});
    for (const auto& [side, entries] : {std::pair{"before", &before}, std::pair{"after", &after}}) {
      const auto found = std::ranges::lower_bound(*entries, name, {}, &Entry::name);
      if (found != entries->end() && found->name == name) item[side] = store_values(found->values);
    }
  }
  return list;
}

template <typename Entry>
void restore_kind(const Stored& list, Entity entity, std::set<std::string>& names, std::vector<Entry>& before,
                  std::vector<Entry>& after) {
  for (const Stored& item : list) {
    const std::string& name = *names.insert(text_as_bytes(item.at("name").get<std::string>())).first;
    for (const auto& [side, entries] : {std::pair{"before", &before}, std::pair{"after", &after}}) {
      if (item.contains(side)) entries->push_back({name, stored_values(item[side], entity)});
    }
  }
}

}  // namespace

Stored store_accounts_edit(const AccountsEdit& edit) {
  const Accounting& before = edit.before.accounting;
  const Accounting& after = edit.after.accounting;
  Stored associations = Stored::array();
  for (const AssociationKey& key : edit.scope.associations) {
    Stored& item = associations.emplace_back(Stored{{"account", bytes_as_text(key.account)},
                                                    {"user", bytes_as_text(key.user)},
                                                    {"partition", bytes_as_text(key.partition)}});
    for (const auto& [side, accounting] : {std::pair{"before", &before}, std::pair{"after", &after}}) {
      if (const Association* found = accounting->find_association(key.account, key.user, key.partition))
        item[side] = {{"parent", bytes_as_text(found->parent)}, {"values", store_values(found->values)}};
    }
  }
  return {{"qos", store_kind(edit.scope.qos, before.qos, after.qos)},
          {"accounts", store_kind(edit.scope.accounts, before.accounts, after.accounts)},
          {"users", store_kind(edit.scope.users, before.users, after.users)},
          {"associations", std::move(associations)},
          {"reservations",
           store_kind(edit.scope.reservations, edit.before.reservations.all, edit.after.reservations.all)}};
}

AccountsEdit stored_accounts_edit(const Stored& map) {
  AccountsEdit edit;
  Accounting& before = edit.before.accounting;
  Accounting& after = edit.after.accounting;
  restore_kind(map.at("qos"), Entity::qos, edit.scope.qos, before.qos, after.qos);
  restore_kind(map.at("accounts"), Entity::account, edit.scope.accounts, before.accounts, after.accounts);
  restore_kind(map.at("users"), Entity::user, edit.scope.users, before.users, after.users);
  restore_kind(map.at("reservations"), Entity::reservation, edit.scope.reservations,
               edit.before.reservations.all, edit.after.reservations.all);
  const auto text_at = [](const Stored& item, const char* name) {
    return text_as_bytes(item.at(name).get<std::string>());
  };
  for (const Stored& item : map.at("associations")) {
    const AssociationKey key{text_at(item, "account"), text_at(item, "user"), text_at(item, "partition")};
    edit.scope.associations.insert(key);
    for (const auto& [side, accounting] : {std::pair{"before", &before}, std::pair{"after", &after}}) {
      if (!item.contains(side)) continue;
      accounting->associations.push_back(
          {key, text_at(item[side], "parent"), stored_values(item[side].at("values"), Entity::association)});
    }
  }
  for (AccountsState* state : {&edit.before, &edit.after}) {
    state->accounting.sort();
    state->reservations.sort();
  }
  return edit;
}

}  // namespace confc::rollout
