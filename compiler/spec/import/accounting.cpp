#include "compiler/spec/accounting.h"

#include "compiler/accounting/defaults.h"
#include "compiler/accounting/tree.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "compiler/spec/import/yaml_nodes.h"
#include "compiler/spec/read/units.h"

namespace confc::spec {
namespace {

Yaml attribute_node(accounting::Attribute attribute, const accounting::AttributeValue& value) {
  using accounting::AttributeKind;
  if (const auto* names = std::get_if<accounting::NameList>(&value)) return list_node(*names);
  if (const auto* amounts = std::get_if<accounting::TresAmounts>(&value)) {
    Yaml map = map_node();
    for (const accounting::TresAmount& amount : *amounts) {
      const std::string text = format_amount(amount);
      put(map, amount.name, text_node(is_digit(text.back()) ? text : text + "iB"));
    }
    return map;
  }
  const AttributeKind kind = facts_of(attribute).kind;
  const auto* number = std::get_if<std::uint64_t>(&value);
  if ((kind != AttributeKind::minutes && kind != AttributeKind::seconds) || *number == unlimited)
    return text_node(format_value(attribute, value));
  // A number alone is in the field's own unit.
  constexpr std::uint64_t longest_duration = 0x7fffffff;
  const std::uint64_t seconds = kind == AttributeKind::minutes ? *number * 60 : *number;
  return text_node(seconds == 0 || seconds > longest_duration ? std::to_string(*number)
                                                              : format_duration(seconds));
}

Yaml with_values(Yaml map, const accounting::AttributeValues& values) {
  for (const auto& [attribute, value] : values)
    put(map, facts_of(attribute).spec, attribute_node(attribute, value));
  return map;
}

// Marks an entry for place_line_comments.
Yaml declared_at(accounting::DeclaredLine line, Yaml node) {
  node.line = static_cast<int>(line.number);
  node.column = 0;
  return node;
}

Yaml member_node(const accounting::Association& user) {
  if (user.values.empty() && user.key.partition.empty()) return text_node(user.key.user);
  Yaml map = map_node();
  put(map, "name", text_node(user.key.user));
  put_if_any(map, "partition", text_node(user.key.partition));
  return with_values(std::move(map), user.values);
}

Yaml accounts_node(const accounting::Accounting& all) {
  const accounting::AssociationTree tree(all);
  Yaml accounts = map_node();
  for (const accounting::Association* association : tree.top_down()) {
    if (association->is_user()) continue;
    Yaml map = map_node();
    if (association->parent != accounting::root_account)
      put_if_any(map, "parent", text_node(association->parent));
    if (const accounting::Account* account = all.find_account(association->key.account))
      map = with_values(std::move(map), account->values);
    map = with_values(std::move(map), association->values);
    Yaml members{.kind = Yaml::Kind::list};
    for (const accounting::Association* child : tree.children(*association)) {
      if (child->is_user() && child->key.account == association->key.account)
        members.items.push_back(declared_at(child->line, member_node(*child)));
    }
    put_if_any(map, "users", std::move(members));
    put(accounts, association->key.account, declared_at(association->line, std::move(map)));
  }
  return accounts;
}

}  // namespace

void put_accounting(Yaml& document, std::string_view name, const accounting::Accounting* accounts,
                    const accounting::Reservations* reservations) {
  if (accounts != nullptr) {
    const accounting::Accounting all = without_defaults(*accounts);
    Yaml section = map_node();
    if (!iequals(name, all.cluster)) put_if_any(section, "cluster", text_node(all.cluster));
    Yaml qos = map_node();
    for (const accounting::Qos& each : all.qos)
      put(qos, each.name, declared_at(each.line, with_values(map_node(), each.values)));
    put_if_any(section, "qos", std::move(qos));
    put_if_any(section, "accounts", accounts_node(all));
    Yaml users = map_node();
    for (const accounting::User& user : all.users)
      put_if_any(users, user.name, with_values(map_node(), user.values));
    put_if_any(section, "users", std::move(users));
    put(document, "accounting", std::move(section));
  }
  if (reservations == nullptr) return;
  Yaml section = map_node();
  for (const accounting::Reservation& each : reservations->all)
    put(section, each.name, declared_at(each.line, with_values(map_node(), each.values)));
  put(document, "reservations", std::move(section));
}

}  // namespace confc::spec
