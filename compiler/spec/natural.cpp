#include "compiler/spec/natural.h"

#include <algorithm>
#include <array>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "compiler/spec/fields.h"
#include "compiler/spec/read/units.h"

namespace confc::spec {
namespace {

std::optional<std::string> natural_time_limit(const std::string& value) {
  const auto seconds = parse_seconds(value);
  if (!seconds) return std::nullopt;
  return *seconds == unlimited ? "unlimited" : format_duration(*seconds);
}

std::optional<std::string> natural_value(const Field& field, const std::string& value) {
  // Only a plain decimal can move to a field: Slurm reads 010 as 8 and 4k as 4096, and a field would not.
  const auto number = parse_decimal(value);
  const bool plain = number && std::to_string(*number) == value && *number < (std::uint64_t{1} << 32);
  switch (field.kind) {
    case Field::Kind::number:
      return plain ? std::optional(value) : std::nullopt;
    case Field::Kind::size:
      return plain ? std::optional(format_size(*number)) : std::nullopt;
    case Field::Kind::interval:
      return plain ? std::optional(format_duration(*number)) : std::nullopt;
    case Field::Kind::time_limit:
      return natural_time_limit(value);
    case Field::Kind::flag:
      if (const auto flag = parse_boolean(value)) return *flag ? "true" : "false";
      return std::nullopt;
    default:
      // The text fields of these levels are programs, where a relative path would name a file to ship.
      return value.starts_with('/') ? std::optional(value) : std::nullopt;
  }
}

}  // namespace

std::optional<NaturalField> natural_field(Level level, const SpecPair& pair) {
  const std::array shapes{&node_type_shape, &partition_type_shape, &power_saving_shape, &health_check_shape};
  const Shape& shape = *shapes.at(static_cast<std::size_t>(level));
  const Key* key = find_key(shape.scope.value_or(Scope::slurm), pair.key);
  if (key == nullptr) return std::nullopt;
  const auto field =
      std::ranges::find(shape.own_fields, key->alias_of.empty() ? key->name : key->alias_of, &Field::key);
  if (field == shape.own_fields.end()) return std::nullopt;
  if (field->kind == Field::Kind::list) {
    const std::vector<std::string_view> items = split(pair.value);
    return NaturalField{field->name, {items.begin(), items.end()}, true};
  }
  const auto value = natural_value(*field, pair.value);
  if (!value) return std::nullopt;
  return NaturalField{field->name, {*value}};
}

}  // namespace confc::spec
