#include "compiler/spec/read/values.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "compiler/spec/read/units.h"
#include "compiler/syntax/document.h"

namespace confc::spec {
namespace {

Result<std::string> scalar_of(const Yaml& node, std::string_view name) {
  if (node.kind == Yaml::Kind::null) {
    return fail_at(node, fmt::format("{} has no value", name),
                   "Give it one or remove it. A value that begins with # needs quotes.");
  }
  if (node.kind != Yaml::Kind::scalar) {
    return fail_at(node,
                   fmt::format("{} must be a single value, not a {}", name,
                               node.kind == Yaml::Kind::list ? "list" : "map"),
                   "Write one value, in quotes if it begins with a bracket or holds a colon and a space.");
  }
  if (const auto writable = check_writable(node.text, node); !writable) return fail(writable.error());
  return node.text;
}

tl::unexpected<Error> not_a(std::string_view kind, std::string_view name, const Yaml& node,
                            std::string remedy) {
  return fail_at(node, fmt::format("{} must be {}, not `{}`", name, kind, printable(node.text)),
                 std::move(remedy));
}

Result<std::string> choice_value(const Field& field, const Yaml& node) {
  if (std::ranges::find(field.choices, node.text) != field.choices.end()) return node.text;
  return not_a(fmt::format("one of {}", fmt::join(field.choices, ", ")), field.name, node,
               suggestion(node.text, {field.choices.begin(), field.choices.end()}));
}

Result<std::string> time_limit_value(const Field& field, const Yaml& node) {
  if (const auto seconds = parse_duration(node.text)) return format_clock(*seconds);
  if (const auto minutes = parse_minutes(node.text)) return *minutes == unlimited ? "UNLIMITED" : node.text;
  return not_a("a time limit", field.name, node, "Write it like 2d, 1h30m, 1:00:00 or unlimited.");
}

Result<std::string> version_value(const Yaml& node) {
  if (node.text == std::to_string(format_version)) return node.text;
  return fail_at(node, fmt::format("this confc cannot read version `{}` of the spec", printable(node.text)),
                 fmt::format("Write version: {}, or use a newer confc. Slurm's release is slurm_version.",
                             format_version));
}

Result<std::string> item_value(const Field& field, const Yaml& node) {
  using Kind = Field::Kind;
  auto text = scalar_of(node, field.name);
  if (!text) return text;
  switch (field.kind) {
    case Kind::number:
      // Written anew, since Slurm would read 010 as eight.
      if (const auto number = parse_decimal(*text)) return std::to_string(*number);
      return not_a("a whole number", field.name, node, "Write digits only.");
    case Kind::flag:
      if (const auto flag = parse_flag(*text)) return *flag ? "YES" : "NO";
      return not_a("true or false", field.name, node, suggestion(*text, {"true", "false"}));
    case Kind::size:
      if (const auto size = parse_size(*text)) return std::to_string(*size);
      return not_a("a size", field.name, node, "Write it like 512GiB, 1.5TiB or 64000MiB.");
    case Kind::interval:
      if (const auto seconds = parse_decimal(*text)) return std::to_string(*seconds);
      if (const auto seconds = parse_duration(*text)) return std::to_string(*seconds);
      return not_a("an interval", field.name, node, "Write it like 5m, 1h30m or 45s.");
    case Kind::release:
      if (parse_release(*text)) return text;
      return not_a("a release of Slurm", field.name, node,
                   fmt::format("confc knows {}.", to_string(ReleaseSet::all())));
    case Kind::time_limit:
      return time_limit_value(field, node);
    case Kind::version:
      return version_value(node);
    case Kind::choice:
    case Kind::choices:
      return choice_value(field, node);
    default:
      return text;
  }
}

// Turns natural units into the key's own. What Slurm can read as it is stays as it is.
Result<std::string> key_item_value(const Key& key, const Yaml& node) {
  auto text = scalar_of(node, key.name);
  if (!text || parse_number(*text)) return text;
  if (key.unit == "MB") {
    const auto size = parse_size(*text);
    return size ? std::to_string(*size) : text;
  }
  const auto seconds = parse_duration(*text);
  if (!seconds) return text;
  if (key.type == ValueType::time) return format_clock(*seconds);
  if (key.unit == "seconds") return std::to_string(*seconds);
  if (key.unit != "minutes") return text;
  if (*seconds % 60 == 0) return std::to_string(*seconds / 60);
  return not_a("whole minutes", key.name, node, fmt::format("Write {}m.", *seconds / 60 + 1));
}

}  // namespace

Place place_of(const Yaml& node) { return {node.line, node.column}; }

tl::unexpected<Error> fail_at(Place place, std::string cause, std::string remedy) {
  return fail(Error{
      .cause = std::move(cause), .line = place.line, .column = place.column, .remedy = std::move(remedy)});
}

Result<void> check_writable(std::string_view text, const Yaml& node) {
  const bool has_control = std::ranges::any_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; });
  if (!has_control && !syntax::spell_value(text).empty()) return {};
  return fail_at(node, "Slurm's files cannot hold this text as one value",
                 has_control ? "Remove the line break or control character." : "Remove the double quotes.");
}

std::vector<const Yaml*> items_of(const Yaml& node) {
  if (node.kind != Yaml::Kind::list) return {&node};
  std::vector<const Yaml*> items;
  for (const Yaml& item : node.items) items.push_back(&item);
  return items;
}

Result<std::string> field_value(const Field& field, const Yaml& node) {
  if (field.kind != Field::Kind::list && field.kind != Field::Kind::choices) return item_value(field, node);
  std::vector<std::string> values;
  for (const Yaml* item : items_of(node)) {
    auto value = item_value(field, *item);
    if (!value) return value;
    values.push_back(std::move(*value));
  }
  return join(values);
}

Result<Pairs> key_values(const Key& key, const Yaml& node) {
  Pairs pairs;
  std::vector<std::string> values;
  for (const Yaml* item : items_of(node)) {
    const auto value = key_item_value(key, *item);
    if (!value) return fail(value.error());
    pairs.push_back({std::string(key.name), *value, place_of(*item)});
    values.push_back(*value);
  }
  if (!key.repeats.empty()) return pairs;
  return Pairs{{std::string(key.name), join(values), place_of(node)}};
}

}  // namespace confc::spec
