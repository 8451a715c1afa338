#include "compiler/diff/areas/attribute_changes.h"

#include <algorithm>
#include <utility>

#include "compiler/accounting/write.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

using accounting::AttributeValue;

std::optional<std::string> differing_part(accounting::Attribute attribute,
                                          const std::optional<AttributeValue>& value,
                                          const std::optional<AttributeValue>& other) {
  if (!value) return std::nullopt;
  if (!other || !std::holds_alternative<accounting::TresAmounts>(*value))
    return format_value(attribute, *value);
  auto amounts = std::get<accounting::TresAmounts>(*value);
  std::erase_if(amounts, [&](const accounting::TresAmount& amount) {
    return amount_of(std::get<accounting::TresAmounts>(*other), amount.name) == amount.count;
  });
  return amounts.empty() ? std::nullopt : std::optional(format_value(attribute, amounts));
}

}  // namespace

Change change_of(const accounting::AttributeChange& change, Change::Area area, accounting::Entity entity) {
  const accounting::AttributeFacts& facts = facts_of(change.attribute);
  Change shown{.area = area,
               .subject = std::string(facts.command),
               .old_value = differing_part(change.attribute, change.before, change.after),
               .new_value = differing_part(change.attribute, change.after, change.before),
               .needs = Needs::nothing};
  if (!facts.fallback.empty() && !(facts.inherited && entity == accounting::Entity::association)) {
    shown.old_is_default = !shown.old_value;
    shown.new_is_default = !shown.new_value;
    if (shown.old_is_default) shown.old_value = facts.fallback;
    if (shown.new_is_default) shown.new_value = facts.fallback;
  }
  if (!shown.old_value) shown.kind = Change::Kind::added;
  if (!shown.new_value) shown.kind = Change::Kind::removed;
  return shown;
}

Change whole_change(bool added, Change::Area area, std::string subject, std::string item,
                    std::string values) {
  Change change{.kind = added ? Change::Kind::added : Change::Kind::removed,
                .area = area,
                .subject = std::move(subject),
                .item = std::move(item),
                .needs = Needs::nothing};
  (added ? change.new_value : change.old_value) = std::move(values);
  return change;
}

std::string summary_of(const accounting::AttributeValues& values, accounting::Entity entity,
                       std::string_view name) {
  std::vector<std::string> pairs;
  for (const auto& [attribute, value] : values) {
    const std::string text = format_value(attribute, value);
    if (is_fallback(attribute, value, entity) || (text == name && !facts_of(attribute).clearable)) continue;
    pairs.push_back(field_text(attribute, value));
  }
  return join(pairs, " ");
}

}  // namespace confc::diff
