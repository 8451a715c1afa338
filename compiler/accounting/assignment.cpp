#include "compiler/accounting/assignment.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

bool takes_signs(const AttributeFacts& facts) {
  return facts.attribute == Attribute::qos ||
         (facts.kind == AttributeKind::names && facts.belongs_to(Entity::reservation));
}

}  // namespace

Result<void> assign(AttributeValues& values, SpeltAttribute field, char op, std::string_view text) {
  const AttributeFacts& facts = *field.facts;
  if (op != '=' && !takes_signs(facts)) {
    return fail({.cause = fmt::format("`{}{}=` changes a value, and a file states it", facts.name, op),
                 .remedy = fmt::format("Write `{}=` with the whole value.", facts.name)});
  }
  if (!field.tres.empty()) {
    TresAmounts amounts = values.tres(facts.attribute);
    if (auto edited = edit_amounts(amounts, fmt::format("{}={}", field.tres, text)); !edited) return edited;
    values.set(facts.attribute, std::move(amounts));
    return {};
  }
  if (op == '=') return values.read(facts.attribute, text);

  std::vector<std::string> names = values.names(facts.attribute);
  const std::string_view sign = op == '-' ? "-" : facts.attribute == Attribute::qos ? "+" : "";
  for (const std::string_view name : split(text)) names.push_back(fmt::format("{}{}", sign, trim(name)));
  return values.read(facts.attribute, join(names));
}

Error unknown_key(std::string_view key, std::initializer_list<Entity> entities,
                  std::initializer_list<std::string_view> others) {
  Error error{
      .cause = fmt::format(
          "`{}` is not a field of {} {}", printable(key),
          *entities.begin() == Entity::account || *entities.begin() == Entity::association ? "an" : "a",
          to_string(*entities.begin()))};
  std::vector<std::string_view> names(others);
  for (const Entity entity : entities) {
    for (const Attribute attribute : attributes_of(entity)) {
      names.push_back(facts_of(attribute).name);
      names.push_back(facts_of(attribute).command);
    }
  }
  error.remedy = suggestion(key, names, "docs/accounts.md lists the fields.");
  for (const Entity entity : {Entity::qos, Entity::association, Entity::account, Entity::user}) {
    if (*entities.begin() == Entity::reservation || find_attribute(entity, key).facts == nullptr) continue;
    error.remedy =
        entity == Entity::association
            ? "It belongs to an account or a user."
            : fmt::format("It belongs to {} {}.", entity == Entity::account ? "an" : "a", to_string(entity));
    break;
  }
  return error;
}

}  // namespace confc::accounting
