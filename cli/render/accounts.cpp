#include "cli/render/accounts.h"

#include <algorithm>
#include <ostream>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cli/render/table.h"
#include "compiler/accounting/defaults.h"
#include "compiler/accounting/tree.h"
#include "compiler/accounting/write.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using accounting::Association;
using accounting::AssociationTree;
using accounting::Attribute;

struct ShownAssociation {
  const Association* association = nullptr;
  std::size_t depth = 0;
};

// Top down, with the accounts above those that are asked for.
std::vector<ShownAssociation> shown_associations(const AssociationTree& tree,
                                                 const AssociationFilter& filter) {
  std::unordered_map<const Association*, std::pair<std::size_t, bool>>
      places;  // the depth, and whether in the account
  std::unordered_set<const Association*> wanted;
  for (const Association* association : tree.top_down()) {
    const auto [depth, is_inside] = places[tree.parent(*association)];
    const bool is_in_account =
        is_inside || filter.account.empty() || iequals(association->key.account, filter.account);
    places[association] = {depth + 1, is_in_account};
    if (!is_in_account || (!filter.user.empty() && association->key.user != filter.user)) continue;
    for (const Association* at = association; at != nullptr && wanted.insert(at).second;)
      at = tree.parent(*at);
  }
  std::vector<ShownAssociation> shown;
  for (const Association* association : tree.top_down()) {
    if (wanted.contains(association)) shown.push_back({association, places[association].first - 1});
  }
  return shown;
}

// The QOS of a job that names none, where it has a limit that takes the place of this one.
const accounting::Qos* overriding_qos(const accounting::Accounting& accounts,
                                      std::span<const accounting::ValueInForce> values,
                                      const accounting::ValueInForce& limit) {
  if (!facts_of(limit.attribute).is_limit) return nullptr;
  const auto usable = std::ranges::find(values, Attribute::qos, &accounting::ValueInForce::attribute);
  const auto stated = std::ranges::find(values, Attribute::default_qos, &accounting::ValueInForce::attribute);
  const auto* names = usable == values.end() ? nullptr : &std::get<accounting::NameList>(usable->value);
  const accounting::Qos* qos =
      accounts.find_qos(stated != values.end()                   ? std::get<std::string>(stated->value)
                        : names != nullptr && names->size() == 1 ? names->front()
                                                                 : accounting::normal_qos);
  const Attribute theirs = qos_counterpart(limit.attribute);
  if (qos == nullptr || !qos->values.has(theirs)) return nullptr;
  const auto* amounts = std::get_if<accounting::TresAmounts>(&limit.value);
  const auto is_set = [&](const accounting::TresAmount& amount) {
    return amount_of(qos->values.tres(theirs), amount.name).has_value();
  };
  return amounts == nullptr || std::ranges::any_of(*amounts, is_set) ? qos : nullptr;
}

// "MaxJobs=2; from physics: MaxWall=1:00:00; from root: QOS=normal"
std::string values_in_force(const AssociationTree& tree, const Association& association) {
  const std::vector<accounting::ValueInForce> values = tree.in_force(association);
  std::vector<std::string> groups;
  for (const Association* source = &association; source != nullptr; source = tree.parent(*source)) {
    std::vector<std::string> fields;
    for (const accounting::ValueInForce& each : values) {
      if (each.source != source || is_fallback(each.attribute, each.value)) continue;
      fields.push_back(field_text(each.attribute, each.value));
      const accounting::Qos* qos =
          association.is_user() ? overriding_qos(tree.accounting(), values, each) : nullptr;
      if (qos == nullptr) continue;
      const Attribute theirs = qos_counterpart(each.attribute);
      fields.back() +=
          fmt::format(" (but {} in QOS {})", format_value(theirs, *qos->values.find(theirs)), qos->name);
    }
    if (!fields.empty())
      groups.push_back((source == &association ? "" : "from " + source->key.account + ": ") +
                       join(fields, " "));
  }
  return join(groups, "; ");
}

std::string user_label(const accounting::Accounting& accounts, const accounting::AssociationKey& key) {
  const accounting::User* user = accounts.find_user(key.user);
  return key.user + (user != nullptr && user->default_account() == key.account ? "*" : "");
}

Json values_json(const accounting::AttributeValues& values) {
  Json fields = Json::object();
  for (const auto& [attribute, value] : values)
    fields[std::string(facts_of(attribute).command)] = format_value(attribute, value);
  return fields;
}

template <typename T>
Json entries_json(const std::vector<T>& entries) {
  Json all = Json::array();
  for (const T& entry : entries) all.push_back({{"name", entry.name}, {"fields", values_json(entry.values)}});
  return all;
}

Json key_json(const accounting::AssociationKey& key) {
  return {{"account", key.account},
          {"user", key.user.empty() ? Json() : Json(key.user)},
          {"partition", key.partition.empty() ? Json() : Json(key.partition)}};
}

}  // namespace

void print_accounts(std::ostream& out, const accounting::Accounting& accounts,
                    const AssociationFilter& filter) {
  constexpr std::size_t deepest_indent = 32;
  std::vector<std::vector<std::string>> rows{{"QOS", "SETTINGS"}};
  for (const accounting::Qos& qos : accounting::without_defaults({.qos = accounts.qos}).qos)
    rows.push_back({qos.name, fields_text(qos.values)});
  if (rows.size() > 1) print_table(out, rows);
  if (accounts.associations.empty()) return;
  if (rows.size() > 1) out << '\n';

  const AssociationTree tree(accounts);
  rows = {{"ACCOUNT", "USER", "PARTITION", "IN FORCE"}};
  std::vector<std::vector<std::string>> rights{{"USER", "RIGHTS"}};
  for (const auto& [association, depth] : shown_associations(tree, filter)) {
    const accounting::AssociationKey& key = association->key;
    rows.push_back({std::string(std::min(depth, deepest_indent), ' ') + key.account,
                    user_label(accounts, key), key.partition, values_in_force(tree, *association)});
  }
  print_table(out, rows);
  for (const accounting::User& user : accounts.users) {
    accounting::AttributeValues values = user.values;
    values.erase(Attribute::default_account);
    if (!values.empty() && user.name != "root" && (filter.user.empty() || filter.user == user.name))
      rights.push_back({user.name, fields_text(values)});
  }
  if (rights.size() > 1) print_table(out << '\n', rights);
}

Json accounts_json(const accounting::Accounting& accounts, const AssociationFilter& filter) {
  const AssociationTree tree(accounts);
  Json associations = Json::array();
  for (const ShownAssociation& shown : shown_associations(tree, filter)) {
    const Association& association = *shown.association;
    Json entry = key_json(association.key);
    entry["parent"] = association.is_root() ? Json() : Json(association.above());
    entry["in_force"] = Json::array();
    const std::vector<accounting::ValueInForce> values = tree.in_force(association);
    for (const accounting::ValueInForce& each : values) {
      Json value{{"field", facts_of(each.attribute).command},
                 {"value", format_value(each.attribute, each.value)},
                 {"source", key_json(each.source->key)}};
      if (const accounting::Qos* qos = overriding_qos(accounts, values, each))
        value["overridden_by_qos"] = qos->name;
      entry["in_force"].push_back(std::move(value));
    }
    associations.push_back(std::move(entry));
  }
  return {{"cluster", accounts.cluster},
          {"qos", accounts.lists_qos ? entries_json(accounts.qos) : Json()},
          {"accounts", entries_json(accounts.accounts)},
          {"users", entries_json(accounts.users)},
          {"associations", std::move(associations)}};
}

void print_reservations(std::ostream& out, const accounting::Reservations& reservations) {
  std::vector<std::vector<std::string>> rows{{"RESERVATION", "SETTINGS"}};
  for (const accounting::Reservation& each : reservations.all)
    rows.push_back({each.name, fields_text(each.values)});
  print_table(out, rows);
}

Json reservations_json(const accounting::Reservations& reservations) {
  return entries_json(reservations.all);
}

}  // namespace confc::cli
