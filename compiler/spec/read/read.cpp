#include "compiler/spec/read/read.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/accounting.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/plugin_sections.h"
#include "compiler/spec/read/check.h"
#include "compiler/spec/read/values.h"

// Everything here but read_spec runs after check_shape, so values are known to be of their kind.
namespace confc::spec {
namespace {

const Shape& shape_below(const Shape& shape, std::string_view field) { return *shape.field(field)->shape; }

const std::vector<Yaml>& items_under(const Yaml& map, std::string_view name) {
  static const std::vector<Yaml> none;
  const Yaml* node = map.find(name);
  return node == nullptr ? none : node->items;
}

// The entries of a map by name, without those that check_shape took away.
std::vector<const Yaml*> entries_under(const Yaml& map, std::string_view name) {
  std::vector<const Yaml*> entries;
  for (const Yaml& item : items_under(map, name)) {
    if (!item.key.empty()) entries.push_back(&item);
  }
  return entries;
}

Word name_of(const Yaml& item) { return {item.key, place_of(item)}; }

Word word_under(const Yaml& map, std::string_view name) {
  const Yaml* node = map.find(name);
  return node == nullptr ? Word{} : Word{node->text, place_of(*node)};
}

std::optional<std::vector<Word>> words_under(const Yaml& map, std::string_view name) {
  const Yaml* node = map.find(name);
  if (node == nullptr) return std::nullopt;
  std::vector<Word> words;
  for (const Yaml* item : items_of(*node)) words.push_back({item->text, place_of(*item)});
  return words;
}

std::vector<Word> list_under(const Yaml& map, std::string_view name) {
  return words_under(map, name).value_or(std::vector<Word>{});
}

std::uint64_t number_under(const Yaml& map, std::string_view name) {
  return parse_decimal(word_under(map, name).text).value_or(0);
}

// Slurm's keys in a map, and the fields that stand for one.
Pairs read_settings(const Yaml& map, const Shape& shape) {
  Pairs pairs;
  for (const Yaml& item : map.items) {
    const Field* field = shape.field(item.key);
    if (field != nullptr && !field->key.empty()) {
      pairs.push_back({std::string(field->key), *field_value(*field, item), place_of(item)});
    } else if (const Key* key = shape.key(item.key)) {
      const Pairs values = *key_values(*key, item);
      pairs.insert(pairs.end(), values.begin(), values.end());
    }
  }
  return pairs;
}

std::vector<Pairs> read_lines(const Yaml& map, Scope file) {
  std::vector<Pairs> lines;
  for (const Yaml& line : items_under(map, "lines")) {
    if (line.items.empty()) continue;
    const Yaml& opener = *opener_of(line, file);
    const Key& head = *find_key(file, opener.key);
    Pairs pairs{{opener.key, *field_value({.kind = Field::Kind::list}, opener), place_of(opener)}};
    for (SpecPair& pair : read_settings(line, {.scope = head.opens})) {
      if (pair.key != opener.key) pairs.push_back(std::move(pair));
    }
    lines.push_back(std::move(pairs));
  }
  return lines;
}

Gpus read_gpus(const Yaml& node) {
  Gpus gpus{.place = place_of(node)};
  if (node.kind == Yaml::Kind::scalar) {
    const std::size_t colon = node.text.find(':');
    if (colon != std::string::npos) gpus.type = node.text.substr(0, colon);
    gpus.count = *parse_decimal(std::string_view(node.text).substr(colon + 1));
    return gpus;
  }
  gpus.type = word_under(node, "type").text;
  gpus.count = number_under(node, "count");
  gpus.files = word_under(node, "files").text;
  for (Word& range : list_under(node, "cores")) gpus.cores.push_back(std::move(range.text));
  gpus.settings = read_settings(node, shape_below(node_type_shape, "gpus"));
  return gpus;
}

Hardware read_hardware(const Yaml& map) {
  Hardware hardware{.machine_type = word_under(map, "machine_type"),
                    .settings = read_settings(map, node_type_shape)};
  if (const Yaml* gpus = map.find("gpus")) {
    hardware.gpus.emplace();
    for (const Yaml* item : items_of(*gpus)) hardware.gpus->push_back(read_gpus(*item));
  }
  return hardware;
}

NodeSetSpec read_node_set(const Yaml& map) {
  NodeSetSpec set{name_of(map), word_under(map, "nodes"), word_under(map, "type"), read_hardware(map)};
  const auto first = std::ranges::find_if(map.items, [](const Yaml& item) {
    return item.key == "static" || item.key == "dynamic" || item.key == "capacity" ||
           item.key == "reservation";
  });
  set.damaged = std::ranges::any_of(std::array{"nodes", "static", "dynamic", "capacity", "reservation"},
                                    [&](const char* field) { return may_have_lost(map, field); });
  set.more_features = list_under(map, "more_features");
  if (first == map.items.end()) return set;
  set.cloud = Cloud{.static_count = number_under(map, "static"),
                    .dynamic_count = number_under(map, "dynamic"),
                    .reservation = word_under(map, "reservation").text,
                    .place = place_of(*first)};
  if (const Yaml* capacity = map.find("capacity")) {
    set.cloud->capacity =
        static_cast<Capacity>(std::ranges::find(capacity_names, capacity->text) - capacity_names.begin());
  }
  return set;
}

Group read_group(const Yaml& map, const Shape& shape) {
  return {name_of(map), words_under(map, "nodes"), read_settings(map, shape)};
}

PartitionSpec read_partition(const Yaml& map) {
  PartitionSpec partition{read_group(map, partition_shape)};
  if (const Yaml* sharing = map.find("sharing")) {
    partition.sharing = sharing->text == "cores" ? Sharing::cores : Sharing::exclusive;
    partition.sharing_place = place_of(*sharing);
  }
  return partition;
}

// What a partition does not say itself, it takes from its type.
void inherit(const PartitionSpec& type, PartitionSpec& partition) {
  const auto says = [&](std::string_view key) {
    return find_pair(partition.settings, Scope::partition, key) != nullptr;
  };
  Pairs settings = type.settings;
  if (partition.nodes) erase_pair(settings, Scope::partition, "Nodes");
  if (partition.sharing) erase_pair(settings, Scope::partition, "OverSubscribe");
  if (!partition.nodes && !says("Nodes")) partition.nodes = type.nodes;
  if (!partition.sharing) {
    partition.sharing = type.sharing;
    partition.sharing_place = type.sharing_place;
  }
  lay_over(settings, Scope::partition, partition.settings);
  partition.settings = std::move(settings);
}

void read_partitions(const Yaml& root, Spec& spec, Mistakes& mistakes) {
  std::map<std::string_view, PartitionSpec> types;
  std::vector<std::string_view> names;
  for (const Yaml* item : entries_under(root, "partition_types"))
    types[names.emplace_back(item->key)] = read_partition(*item);
  const bool has_gaps =
      may_have_lost(root, "partition_types") || names.size() < items_under(root, "partition_types").size();
  for (const Yaml* item : entries_under(root, "partitions")) {
    PartitionSpec& partition = spec.partitions.emplace_back(read_partition(*item));
    const Word name = word_under(*item, "type");
    if (const auto type = types.find(name.text); type != types.end()) {
      inherit(type->second, partition);
    } else if (name.place.line != 0 && !has_gaps) {
      mistakes.add(name.place, fmt::format("no partition type is named `{}`", printable(name.text)),
                   suggestion(name.text, names, "Define it under partition_types."));
    }
  }
}

TopologySpec read_topology(const Yaml& map) {
  const Shape& shape = shape_below(spec_shape, "topology");
  const auto groups = [&](std::string_view field) {
    std::vector<Group> all;
    for (const Yaml* item : entries_under(map, field))
      all.push_back(read_group(*item, shape_below(shape, field)));
    return all;
  };
  TopologySpec topology{{read_settings(map, shape), read_lines(map, Scope::topology)},
                        groups("switches"),
                        groups("blocks"),
                        groups("rings")};
  if (map.find("yaml") != nullptr) topology.yaml = word_under(map, "yaml");
  return topology;
}

void read_files(const Yaml& root, Spec& spec) {
  if (const Yaml* map = root.find("settings")) {
    spec.slurm.settings = read_settings(*map, shape_below(spec_shape, "settings"));
  }
  spec.slurm.lines = read_lines(root, Scope::slurm);
  if (const Yaml* map = root.find("gres")) {
    spec.gres = Verbatim{read_settings(*map, shape_below(spec_shape, "gres")), read_lines(*map, Scope::gres)};
  }
  if (const Yaml* map = root.find("topology")) spec.topology = read_topology(*map);
  if (const Yaml* map = root.find("cgroups")) {
    spec.cgroups =
        Cgroups{list_under(*map, "constrain"), read_settings(*map, shape_below(spec_shape, "cgroups"))};
  }
}

void read_plugin_sections(const Yaml& root, Spec& spec) {
  for (const auto& [field, file] : plugin_section_names) {
    const Yaml* node = root.find(field);
    if (node == nullptr) continue;
    PluginSection& section = spec.plugin_sections.emplace_back(PluginSection{std::string(file)});
    if (const Shape* shape = spec_shape.field(field)->shape) {
      section.content = {read_settings(*node, *shape), read_lines(*node, *shape->scope)};
    } else {
      section.text = word_under(root, field);
    }
  }
}

void read_programs(const Yaml& root, Spec& spec) {
  if (const Yaml* map = root.find("power_saving")) {
    spec.power_saving =
        PowerSaving{read_settings(*map, power_saving_shape), words_under(*map, "keep_on"), place_of(*map)};
  }
  if (const Yaml* map = root.find("health_check"))
    spec.health_check = read_settings(*map, health_check_shape);
  for (const Word& word : list_under(root, "prolog"))
    spec.scripts.push_back({"Prolog", word.text, word.place});
  for (const Word& word : list_under(root, "epilog"))
    spec.scripts.push_back({"Epilog", word.text, word.place});
}

Gaps gaps_in(const Yaml& root) {
  const auto lost_an_entry = [](const Yaml& map, std::string_view field) {
    return may_have_lost(map, field) || std::ranges::any_of(items_under(map, field), [](const Yaml& item) {
             return item.key.empty() && item.kind == Yaml::Kind::null;
           });
  };
  const auto lost_by_name = [&](std::string_view field) {
    return std::ranges::any_of(root.items,
                               [&](const Yaml& item) { return item.key.empty() && item.text == field; });
  };
  const Yaml* topology = root.find("topology");
  const Yaml* settings = root.find("settings");
  const auto lost_setting = [&](const char* key) {
    return settings != nullptr && may_have_lost(*settings, key);
  };
  return {.nodes = lost_an_entry(root, "node_sets") ||
                   (root.find("lines") != nullptr && lost_an_entry(root, "lines")) || lost_by_name("lines"),
          .node_types = lost_an_entry(root, "node_types"),
          .switches = topology != nullptr &&
                      (lost_an_entry(*topology, "switches") || lost_an_entry(*topology, "lines")),
          .power_saving = lost_an_entry(root, "power_saving") || lost_setting("ResumeProgram") ||
                          lost_setting("SuspendProgram")};
}

// The version comes first: a newer spec should be called that, not full of unknown keys.
Result<void> check_version(const Yaml& root) {
  const Yaml* version = root.find("version");
  if (version == nullptr) {
    return fail_at(root,
                   root.kind == Yaml::Kind::null ? "the spec is empty" : "this is no spec: it has no version",
                   fmt::format("A spec begins with `version: {}`. `confc import` writes one for a slurm.conf "
                               "or a slurm-gcp file. A blueprint has `deployment_groups`.",
                               format_version));
  }
  return field_value(*spec_shape.field("version"), *version).map([](const std::string&) {});
}

}  // namespace

std::optional<Spec> read_spec(std::string_view text, const Fleet& fleet, Mistakes& mistakes) {
  auto root = parse_yaml(text, {});
  if (!mistakes.pass(root) || !mistakes.pass(check_version(*root))) return std::nullopt;
  check_shape(*root, spec_shape, mistakes);

  Spec spec{.release = parse_release(word_under(*root, "slurm_version").text),
            .name = word_under(*root, "name"),
            .controllers = list_under(*root, "controllers"),
            .files_from = word_under(*root, "files_from"),
            .fleet = fleet,
            .output = word_under(*root, "output").text,
            .gaps = gaps_in(*root)};
  for (const Yaml* item : entries_under(*root, "node_types")) {
    spec.node_types.push_back({name_of(*item), read_hardware(*item)});
  }
  for (const Yaml* item : entries_under(*root, "node_sets")) spec.node_sets.push_back(read_node_set(*item));
  read_partitions(*root, spec, mistakes);
  if (const Yaml* list = root->find("extra_files")) spec.extra_files = *read_extra_files(*list);
  read_files(*root, spec);
  read_plugin_sections(*root, spec);
  read_programs(*root, spec);
  spec.accounting = std::make_shared<const AccountingSpec>(read_accounting(*root, mistakes));
  if (const Yaml* map = root->find("fleet")) spec.fleet = *read_fleet(*map, fleet);
  return spec;
}

}  // namespace confc::spec
