#include "compiler/spec/read/check.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "compiler/spec/accounting.h"
#include "compiler/spec/extra_files.h"
#include "compiler/spec/read/values.h"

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
                                     {Scope::cgroup, "cgroups"},
                                     {Scope::acct_gather, "acct_gather"},
                                     {Scope::job_container, "job_container"},
                                     {Scope::mpi, "mpi"}}) {
    const Key* key = find_key(scope, item.key);
    if (key != nullptr) return fmt::format("{} belongs under {}.", key->name, key->opens ? "lines" : where);
  }
  return {};
}

void report_unknown_name(const Yaml& item, const Shape& shape, Mistakes& mistakes) {
  std::string remedy = item.key.empty() ? "" : proper_place(item, shape);
  if (remedy.empty()) {
    std::vector<std::string_view> fields;
    for (const Field* field : shape.fields()) {
      if (field->attribute == nullptr || field->attribute->spec == field->name) fields.push_back(field->name);
    }
    remedy = suggestion(item.key, names_in(shape),
                        fields.empty() ? "Only Slurm's own keys can stand here."
                                       : fmt::format("The fields here are {}.", fmt::join(fields, ", ")));
  }
  mistakes.add(place_of(item), fmt::format("unknown key `{}`", printable(item.key)), remedy);
}

// An item without a key. Its text is the field that it was meant to be, where that is known.
Yaml lost_item(std::string_view field) { return {.text = std::string(field)}; }

bool check_key(const Key& key, const Yaml& item, Mistakes& mistakes) {
  bool sound = true;
  for (const Yaml* value : items_of(item)) sound = mistakes.pass(key_values(key, *value)) && sound;
  return sound && mistakes.pass(key_values(key, item));
}

bool check_line(Yaml& line, Scope file, Mistakes& mistakes) {
  const Yaml* opener = opener_of(line, file);
  if (opener == nullptr) {
    std::vector<std::string_view> openers;
    for (const Key* key : line_openers(file)) openers.push_back(key->name);
    const std::string rule = fmt::format("Write a map with one of {}.", fmt::join(openers, ", "));
    mistakes.add(place_of(line), "no key opens this line",
                 line.items.empty() ? rule : suggestion(line.items.front().key, openers, rule));
    return false;
  }
  const Key& head = *find_key(file, opener->key);
  const Shape rest{.scope = head.opens};
  for (Yaml& item : line.items) {
    if (&item == opener) continue;
    const Key* key = rest.key(item.key);
    if (key == nullptr) report_unknown_name(item, rest, mistakes);
    if (key == nullptr || !check_key(*key, item, mistakes)) item = lost_item({});
  }
  return check_key(head, *opener, mistakes);
}

bool check_lines(Yaml& node, Scope file, Mistakes& mistakes) {
  if (node.kind != Yaml::Kind::list && node.kind != Yaml::Kind::null) {
    mistakes.add(place_of(node), "lines must be a list", "Begin each line with `- `.");
    return false;
  }
  for (Yaml& line : node.items) {
    if (!check_line(line, file, mistakes)) line = lost_item({});
  }
  return true;
}

bool check_named(Yaml& node, const Shape& shape, Mistakes& mistakes) {
  if (!mistakes.pass(check_is_map(node, "NAME"))) return false;
  for (Yaml& item : node.items) {
    if (item.key.empty()) mistakes.add(place_of(item), "a name cannot be empty");
    const bool is_named = !item.key.empty() && mistakes.pass(check_writable(item.key, item));
    check_shape(item, shape, mistakes);
    if (!is_named) item = lost_item({});
  }
  return true;
}

bool check_gpus(Yaml& node, const Shape& shape, Mistakes& mistakes) {
  const std::size_t before = mistakes.size();
  for (Yaml& item : node.kind == Yaml::Kind::list ? std::span(node.items) : std::span(&node, 1)) {
    if (item.kind == Yaml::Kind::map) {
      check_shape(item, shape, mistakes);
    } else if (!parse_decimal(std::string_view(item.text).substr(item.text.find(':') + 1))) {
      mistakes.add(place_of(item), fmt::format("gpus must give a count, not `{}`", printable(item.text)),
                   "Write it like 4, v100:4 or {type: v100, count: 4}.");
    }
  }
  return mistakes.size() == before;
}

bool check_members(Yaml& node, const Shape& shape, Mistakes& mistakes) {
  if (node.kind == Yaml::Kind::null) return true;
  const std::size_t before = mistakes.size();
  if (node.kind == Yaml::Kind::map) {
    mistakes.add(place_of(node), "the users of an account must be a list",
                 "Write it like [ann, {name: bob, max_jobs: 2}].");
    return false;
  }
  for (Yaml& item : node.kind == Yaml::Kind::list ? std::span(node.items) : std::span(&node, 1)) {
    if (item.kind == Yaml::Kind::map) check_shape(item, shape, mistakes);
    const Yaml* name = item.kind == Yaml::Kind::map ? item.find("name") : &item;
    if (name == nullptr || !mistakes.pass(field_value(*shape.field("name"), *name))) continue;
    if (trim(name->text).empty()) mistakes.add(place_of(item), "a name cannot be empty");
  }
  return mistakes.size() == before;
}

bool check_values(const Field& field, const Yaml& item, Mistakes& mistakes) {
  if (field.kind != Field::Kind::list && field.kind != Field::Kind::choices)
    return mistakes.pass(field_value(field, item));
  bool sound = true;
  for (const Yaml* value : items_of(item)) sound = mistakes.pass(field_value(field, *value)) && sound;
  return sound && mistakes.pass(field_value(field, item));
}

// False when nothing of the item can be used.
bool check_field(const Field& field, Yaml& item, Mistakes& mistakes) {
  switch (field.kind) {
    case Field::Kind::map:
      check_shape(item, *field.shape, mistakes);
      return true;
    case Field::Kind::named:
      return check_named(item, *field.shape, mistakes);
    case Field::Kind::lines:
      return check_lines(item, *field.shape->scope, mistakes);
    case Field::Kind::gpus:
      return check_gpus(item, *field.shape, mistakes);
    case Field::Kind::attribute:
      return mistakes.pass(attribute_value(*field.attribute, item));
    case Field::Kind::members:
      return check_members(item, *field.shape, mistakes);
    case Field::Kind::files:
      return mistakes.pass(read_extra_files(item));
    case Field::Kind::fleet:
      return mistakes.pass(read_fleet(item));
    case Field::Kind::document:
      if (item.kind == Yaml::Kind::scalar) return true;
      mistakes.add(place_of(item), fmt::format("{} must be text", field.name),
                   fmt::format("Write `{}: |` and indent the file's lines below it.", field.name));
      return false;
    default:
      return check_values(field, item, mistakes);
  }
}

// A key of Slurm's must not repeat what a field of the same map says.
bool check_said_once(const Yaml& map, const Shape& shape, const Key& key, const Yaml& item,
                     Mistakes& mistakes) {
  const std::string_view name = key.alias_of.empty() ? key.name : key.alias_of;
  for (const Field* field : shape.fields()) {
    const Yaml* twin =
        field->key == name || (field->name == "nodes" && name == "Nodes") ? map.find(field->name) : nullptr;
    if (twin == nullptr) continue;
    mistakes.add_clash(place_of(item), fmt::format("{} repeats {}", key.name, field->name),
                       "Keep one of the two.", place_of(*twin), "The other");
    return false;
  }
  return true;
}

// What stands below a misspelt `partitons:` is checked as the partitions that it was meant to be.
void check_unknown(const Yaml& map, const Shape& shape, Yaml& item, Mistakes& mistakes) {
  report_unknown_name(item, shape, mistakes);
  const std::string_view meant = nearest(item.key, names_in(shape));
  const Field* field = shape.field(meant);
  const bool is_section =
      field != nullptr && (field->kind == Field::Kind::map || field->kind == Field::Kind::named);
  if (is_section && item.kind == Yaml::Kind::map && map.find(meant) == nullptr) {
    item.key = meant;
    check_field(*field, item, mistakes);
  } else {
    item = lost_item(meant);
  }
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

bool may_have_lost(const Yaml& map, std::string_view field) {
  return std::ranges::any_of(map.items, [&](const Yaml& item) {
    return item.key.empty() && (item.text.empty() ? map.find(field) == nullptr : item.text == field);
  });
}

void check_shape(Yaml& map, const Shape& shape, Mistakes& mistakes) {
  const std::vector<const Field*> fields = shape.fields();
  if (!mistakes.pass(check_is_map(map, fields.empty() ? "Key" : fields.front()->name))) {
    map.kind = Yaml::Kind::map;
    map.items = {lost_item({})};
    return;
  }
  for (Yaml& item : map.items) {
    if (const Field* field = shape.field(item.key)) {
      if (!check_field(*field, item, mistakes)) item = lost_item(field->name);
    } else if (const Key* key = shape.key(item.key)) {
      if (!check_key(*key, item, mistakes) || !check_said_once(map, shape, *key, item, mistakes))
        item = lost_item(key->name);
    } else {
      check_unknown(map, shape, item, mistakes);
    }
  }
  for (const Field* field : fields) {
    if (!field->required || map.find(field->name) != nullptr || may_have_lost(map, field->name)) continue;
    mistakes.add(place_of(map), fmt::format("{} needs {}", shape.name, field->name),
                 fmt::format("Add it. {}", field->meaning));
    map.items.push_back(lost_item(field->name));
  }
}

}  // namespace confc::spec
