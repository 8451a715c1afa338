#include "compiler/spec/google/value_reader.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"
#include "compiler/spec/read/values.h"

namespace confc::spec::google {
namespace {

bool is_plain_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(to_lower(text), [](char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || c == '-' || c == '_';
  });
}

}  // namespace

bool ValueReader::is_given(const BlueprintValue& value) {
  if (value.is_unknown()) mistakes_.pass(Result<void>(fail(value.why)));
  return !value.is_unknown() && value.kind != BlueprintValue::Kind::null;
}

void ValueReader::refuse(const BlueprintValue& value, std::string_view kind) {
  const bool has_text = value.kind == BlueprintValue::Kind::scalar;
  mistakes_.add(value.place,
                fmt::format("{} must be {}{}", value.key.empty() ? "this" : printable(value.key), kind,
                            has_text ? fmt::format(", not `{}`", printable(value.text)) : ""));
}

std::string ValueReader::text(const BlueprintValue& value, const std::string& fallback) {
  if (!is_given(value)) return fallback;
  if (value.kind == BlueprintValue::Kind::scalar) return value.text;
  refuse(value, "a single value");
  return fallback;
}

Word ValueReader::name(const BlueprintValue& value) {
  if (value.kind == BlueprintValue::Kind::null)
    mistakes_.add(value.place, fmt::format("{} is missing", value.key));
  if (is_given(value) && (value.kind != BlueprintValue::Kind::scalar || !is_plain_name(value.text)))
    refuse(value, "a name of letters, digits and hyphens");
  return {value.text, value.place};
}

std::uint64_t ValueReader::count(const BlueprintValue& value, std::uint64_t fallback) {
  if (!is_given(value)) return fallback;
  const double number = value.number().value_or(-1);
  const bool in_range = number >= 0 && number <= static_cast<double>(max_hosts);
  const std::uint64_t whole = in_range ? static_cast<std::uint64_t>(number) : 0;
  if (in_range && static_cast<double>(whole) == number) return whole;
  refuse(value, fmt::format("a whole number up to {}", max_hosts));
  return fallback;
}

bool ValueReader::flag(const BlueprintValue& value, bool fallback) {
  if (is_given(value) && !value.flag()) refuse(value, "true or false");
  return value.flag().value_or(fallback);
}

std::vector<BlueprintValue> ValueReader::list(const BlueprintValue& value) {
  return is_given(value) ? flattened(value) : std::vector<BlueprintValue>{};
}

BlueprintValue ValueReader::map(BlueprintValue value) {
  if (value.kind == BlueprintValue::Kind::map) return value;
  if (is_given(value)) refuse(value, "a map of `key: value`");
  return {.place = value.place};
}

SpecPair ValueReader::pair(std::string key, const BlueprintValue& value, const std::string& fallback) {
  std::vector<std::string> items;
  for (const BlueprintValue& item : list(value)) items.push_back(text(item));
  std::string joined = value.kind == BlueprintValue::Kind::null ? fallback : join(items);
  // The Toolkit writes a value as it is, so one with a space has Slurm's quotes in the blueprint.
  if (joined.size() > 1 && joined.starts_with('"') && joined.ends_with('"'))
    joined = joined.substr(1, joined.size() - 2);
  mistakes_.pass(check_writable(joined, {.line = value.place.line, .column = value.place.column}));
  return {std::move(key), std::move(joined), value.place};
}

Pairs ValueReader::pairs(const BlueprintValue& value, Scope scope) {
  Pairs all;
  for (const BlueprintValue& item : map(value).items) {
    if (!is_plain_name(item.key))
      mistakes_.add(item.place, fmt::format("`{}` cannot be a key of Slurm's", printable(item.key)));
    const Key* key = find_key(scope, item.key);
    all.push_back(pair(key == nullptr ? item.key : std::string(key->name), item));
  }
  return all;
}

}  // namespace confc::spec::google
