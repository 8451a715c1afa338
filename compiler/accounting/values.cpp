#include "compiler/accounting/values.h"

#include <algorithm>
#include <utility>

namespace confc::accounting {
namespace {

template <typename T>
const T& held_or_empty(const AttributeValue* value) {
  static const T none;
  const T* held = std::get_if<T>(value);
  return held != nullptr ? *held : none;
}

template <typename T>
std::optional<T> held_number(const AttributeValue* value) {
  const T* held = std::get_if<T>(value);
  return held != nullptr ? std::optional(*held) : std::nullopt;
}

// Says whether anything is left.
bool put_in_order(AttributeValue& value) {
  if (auto* names = std::get_if<NameList>(&value)) {
    std::ranges::sort(*names);
    names->erase(std::unique(names->begin(), names->end()), names->end());
    return !names->empty();
  }
  if (auto* amounts = std::get_if<TresAmounts>(&value)) {
    std::ranges::sort(*amounts, {}, &TresAmount::name);
    return !amounts->empty();
  }
  const auto* text = std::get_if<std::string>(&value);
  return text == nullptr || !text->empty();
}

}  // namespace

std::optional<std::uint64_t> amount_of(const TresAmounts& amounts, std::string_view name) {
  const auto found = std::ranges::find(amounts, name, &TresAmount::name);
  return found == amounts.end() ? std::nullopt : std::optional(found->count);
}

void set_amount(TresAmounts& amounts, std::string_view name, std::uint64_t count) {
  const auto at = std::ranges::lower_bound(amounts, name, std::less<>{}, &TresAmount::name);
  if (at != amounts.end() && at->name == name) {
    at->count = count;
  } else {
    amounts.insert(at, {std::string(name), count});
  }
}

const AttributeValue* AttributeValues::find(Attribute attribute) const {
  for (const Item& item : items_) {
    if (item.attribute == attribute) return &item.value;
  }
  return nullptr;
}

std::optional<std::uint64_t> AttributeValues::number(Attribute attribute) const {
  return held_number<std::uint64_t>(find(attribute));
}

std::optional<double> AttributeValues::factor(Attribute attribute) const {
  return held_number<double>(find(attribute));
}

const TresAmounts& AttributeValues::tres(Attribute attribute) const {
  return held_or_empty<TresAmounts>(find(attribute));
}

std::string_view AttributeValues::text(Attribute attribute) const {
  return held_or_empty<std::string>(find(attribute));
}

const NameList& AttributeValues::names(Attribute attribute) const {
  return held_or_empty<NameList>(find(attribute));
}

void AttributeValues::set(Attribute attribute, AttributeValue value) {
  if (!put_in_order(value)) return erase(attribute);
  const auto at = std::ranges::lower_bound(items_, attribute, {}, &Item::attribute);
  if (at != items_.end() && at->attribute == attribute) {
    at->value = std::move(value);
  } else {
    items_.insert(at, {attribute, std::move(value)});
  }
}

void AttributeValues::erase(Attribute attribute) {
  std::erase_if(items_, [&](const Item& item) { return item.attribute == attribute; });
}

Result<void> AttributeValues::read(Attribute attribute, std::string_view text) {
  auto value = parse_value(attribute, text);
  if (!value) return fail(std::move(value.error()));
  *value ? set(attribute, std::move(**value)) : erase(attribute);
  return {};
}

bool is_fallback(Attribute attribute, const AttributeValue& value, Entity entity) {
  const AttributeFacts& facts = facts_of(attribute);
  if (facts.fallback.empty() || (facts.inherited && entity == Entity::association)) return false;
  return parse_value(attribute, facts.fallback).value_or(std::nullopt) == value;
}

}  // namespace confc::accounting
