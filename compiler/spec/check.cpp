#include "compiler/spec/check.h"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "compiler/spec/extra_files.h"
#include "compiler/spec/values.h"

namespace confc::spec {
namespace {

Result<void> check_is_map(const Yaml& node, std::string_view example) {
  if (node.kind == Yaml::Kind::map || node.kind == Yaml::Kind::null) return {};
  return fail_at(node,
                 fmt::format("{} must be a map, not {}", node.key.empty() ? "this" : printable(node.key),
                             node.kind == Yaml::Kind::list ? "a list" : "a single value"),
                 fmt::format("Write `{}: ...` on a line of its own, with a space after the colon.", example));
}

std::vector<std::string_view> names_in(const Shape& shape) {
  std::vector<std::string_view> names;
  for (const Field* field : shape.fields()) names.push_back(field->name);
  for (const Key* key : shape.keys()) names.push_back(key->name);
  return names;
}

// Where a name that is right elsewhere belongs.
std::string proper_place(const Yaml& item, const Shape& shape) {
  const Key* here = shape.scope ? find_key(*shape.scope, item.key) : nullptr;
  if (here != nullptr && here->opens) return "It opens a line of its own: put it in a map under `lines`.";
  if (here != nullptr && shape.key(here->name) == nullptr) {
    return "Use count, type, files and cores, or write the whole line under `gres: lines`.";
  }
  if (here != nullptr) return fmt::format("Did you mean `{}`?", here->name);
  if (!nearest(item.key, names_in(shape)).empty() && (item.key.front() < 'A' || item.key.front() > 'Z'))
    return {};
  for (const auto& [scope, where] : {std::pair{Scope::slurm, "settings"},
                                     {Scope::node, "a node type or set"},
                                     {Scope::partition, "a partition"},
                                     {Scope::cgroup, "cgroups"}}) {
    const Key* key = find_key(scope, item.key);
    if (key != nullptr) return fmt::format("{} belongs under {}.", key->name, key->opens ? "lines" : where);
  }
  return {};
}

tl::unexpected<Error> unknown_name(const Yaml& item, const Shape& shape) {
  std::string remedy = item.key.empty() ? "" : proper_place(item, shape);
  if (remedy.empty()) {
    std::vector<std::string_view> fields;
    for (const Field* field : shape.fields()) fields.push_back(field->name);
    remedy = suggestion(item.key, names_in(shape),
                        fields.empty() ? "Only Slurm's own keys can stand here."
                                       : fmt::format("The fields here are {}.", fmt::join(fields, ", ")));
  }
  return fail_at(item, fmt::format("unknown key `{}`", printable(item.key)), remedy);
}

Result<void> check_key(const Key& key, const Yaml& item) {
  return key_values(key, item).map([](const Pairs&) {});
}

Result<void> check_line(const Yaml& line, Scope file) {
  std::vector<std::string_view> openers;
  for (const Key* key : line_openers(file)) openers.push_back(key->name);
  const Yaml* opener = opener_of(line, file);
  if (opener == nullptr) {
    const std::string rule = fmt::format("Write a map with one of {}.", fmt::join(openers, ", "));
    return fail_at(line, "no key opens this line",
                   line.items.empty() ? rule : suggestion(line.items.front().key, openers, rule));
  }
  const Key& head = *find_key(file, opener->key);
  const Shape rest{.scope = head.opens};
  for (const Yaml& item : line.items) {
    const Key* key = &item == opener ? &head : rest.key(item.key);
    if (key == nullptr) return unknown_name(item, rest);
    if (auto checked = check_key(*key, item); !checked) return checked;
  }
  return {};
}

Result<void> check_lines(const Yaml& node, Scope file) {
  if (node.kind == Yaml::Kind::null) return {};
  if (node.kind != Yaml::Kind::list)
    return fail_at(node, "lines must be a list", "Begin each line with `- `.");
  for (const Yaml& line : node.items) {
    if (auto checked = check_line(line, file); !checked) return checked;
  }
  return {};
}

Result<void> check_named(const Yaml& node, const Shape& shape) {
  if (auto checked = check_is_map(node, "NAME"); !checked) return checked;
  for (const Yaml& item : node.items) {
    if (item.key.empty()) return fail_at(item, "a name cannot be empty");
    if (auto checked = check_writable(item.key, item); !checked) return checked;
    if (auto checked = check_shape(item, shape); !checked) return checked;
  }
  return {};
}

Result<void> check_gpus(const Yaml& node, const Shape& shape) {
  for (const Yaml* item : items_of(node)) {
    if (item->kind == Yaml::Kind::map) {
      if (auto checked = check_shape(*item, shape); !checked) return checked;
    } else if (!parse_decimal(std::string_view(item->text).substr(item->text.find(':') + 1))) {
      return fail_at(*item, fmt::format("gpus must give a count, not `{}`", printable(item->text)),
                     "Write it like 4, v100:4 or {type: v100, count: 4}.");
    }
  }
  return {};
}

Result<void> check_field(const Field& field, const Yaml& item) {
  switch (field.kind) {
    case Field::Kind::map:
      return check_shape(item, *field.shape);
    case Field::Kind::named:
      return check_named(item, *field.shape);
    case Field::Kind::lines:
      return check_lines(item, *field.shape->scope);
    case Field::Kind::gpus:
      return check_gpus(item, *field.shape);
    case Field::Kind::files:
      return read_extra_files(item).map([](const std::vector<ExtraFile>&) {});
    case Field::Kind::fleet:
      return read_fleet(item).map([](const Fleet&) {});
    case Field::Kind::document:
      if (item.kind == Yaml::Kind::scalar) return {};
      return fail_at(item, fmt::format("{} must be text", field.name),
                     fmt::format("Write `{}: |` and indent the file's lines below it.", field.name));
    default:
      return field_value(field, item).map([](const std::string&) {});
  }
}

// A key of Slurm's must not repeat what a field of the same map says.
Result<void> check_said_once(const Yaml& map, const Shape& shape, const Key& key, const Yaml& item) {
  const std::string_view name = key.alias_of.empty() ? key.name : key.alias_of;
  for (const Field* field : shape.fields()) {
    const Yaml* twin =
        field->key == name || (field->name == "nodes" && name == "Nodes") ? map.find(field->name) : nullptr;
    if (twin == nullptr) continue;
    return fail_at(item, fmt::format("{} repeats {} on line {}", key.name, field->name, twin->line),
                   "Keep one of the two.");
  }
  return {};
}

}  // namespace

const Yaml* opener_of(const Yaml& line, Scope file) {
  const Yaml* found = nullptr;
  for (const Yaml& item : line.items) {
    const Key* key = find_key(file, item.key);
    if (key == nullptr || !key->opens || key->name != item.key) continue;
    // In gres.conf, Name opens a line unless NodeName does.
    if (found == nullptr || item.key == "NodeName") found = &item;
  }
  return found;
}

Result<void> check_shape(const Yaml& map, const Shape& shape) {
  const std::vector<const Field*> fields = shape.fields();
  if (auto checked = check_is_map(map, fields.empty() ? "Key" : fields.front()->name); !checked)
    return checked;
  for (const Yaml& item : map.items) {
    Result<void> checked;
    if (const Field* field = shape.field(item.key)) {
      checked = check_field(*field, item);
    } else if (const Key* key = shape.key(item.key)) {
      checked = check_key(*key, item).and_then([&] { return check_said_once(map, shape, *key, item); });
    } else {
      checked = unknown_name(item, shape);
    }
    if (!checked) return checked;
  }
  for (const Field* field : fields) {
    if (!field->required || map.find(field->name) != nullptr) continue;
    return fail_at(map, fmt::format("{} needs {}", shape.name, field->name),
                   fmt::format("Add it. {}", field->meaning));
  }
  return {};
}

}  // namespace confc::spec
