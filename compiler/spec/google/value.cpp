#include "compiler/spec/google/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/read/units.h"

namespace confc::spec::google {

const BlueprintValue* BlueprintValue::find(std::string_view name) const {
  if (kind != Kind::map) return nullptr;
  const auto found = std::ranges::find(items, name, &BlueprintValue::key);
  return found == items.end() ? nullptr : &*found;
}

BlueprintValue BlueprintValue::at(std::string_view name) const {
  if (const BlueprintValue* item = find(name)) return *item;
  BlueprintValue absent = is_unknown() ? *this : BlueprintValue{.place = place};
  absent.key = name;
  return absent;
}

std::optional<double> BlueprintValue::number() const {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, value);
  if (kind != Kind::scalar || read.ec != std::errc() || read.ptr != end || !std::isfinite(value)) return {};
  return value;
}

std::optional<bool> BlueprintValue::flag() const {
  return kind == Kind::scalar ? parse_flag(to_lower(text)) : std::nullopt;
}

BlueprintValue text_value(std::string text) {
  return {.kind = BlueprintValue::Kind::scalar, .text = std::move(text)};
}

BlueprintValue number_value(double number) { return text_value(fmt::format("{}", number + 0.0)); }

BlueprintValue flag_value(bool flag) { return text_value(flag ? "true" : "false"); }

BlueprintValue unknown_value(Error why) {
  return {.kind = BlueprintValue::Kind::unknown, .why = std::move(why)};
}

std::vector<BlueprintValue> flattened(const BlueprintValue& value) {
  if (value.kind != BlueprintValue::Kind::list) return {value};
  std::vector<BlueprintValue> all;
  for (const BlueprintValue& item : value.items) std::ranges::move(flattened(item), std::back_inserter(all));
  return all;
}

}  // namespace confc::spec::google
