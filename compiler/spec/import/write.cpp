#include "compiler/spec/import/write.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/yaml.h"
#include "compiler/spec/import/yaml_nodes.h"
#include "compiler/spec/import/yaml_text.h"
#include "compiler/spec/natural.h"

namespace confc::spec {
namespace {

Yaml words_node(const std::vector<Word>& words) {
  std::vector<std::string> texts;
  for (const Word& word : words) texts.push_back(word.text);
  return list_node(texts);
}

Yaml alone_if_single(Yaml list) { return list.items.size() == 1 ? list.items.front() : list; }

// Sizes read better with a unit, also under Slurm's names.
std::string natural_value(const SpecPair& pair) {
  const bool is_size = pair.key.starts_with("DefMemPer") || pair.key.starts_with("MaxMemPer") ||
                       pair.key == "MemSpecLimit" || pair.key == "TmpDisk";
  const auto size = is_size ? natural_field(Level::node, {"RealMemory", pair.value}) : std::nullopt;
  return size && pair.value != "0" ? size->values.front() : pair.value;
}

// Under Slurm's names. The values of a key that repeats become a list.
void put_pairs(Yaml& map, const Pairs& pairs) {
  for (const SpecPair& pair : pairs) {
    if (map.find(pair.key) != nullptr) continue;
    std::vector<std::string> values;
    for (const SpecPair& other : pairs) {
      if (other.key == pair.key) values.push_back(natural_value(other));
    }
    put(map, pair.key, alone_if_single(list_node(values)));
  }
}

// Writes the keys that have a field of the spec, such as `memory`, and then the rest under Slurm's names.
void put_fields(Yaml& map, Level level, const Pairs& pairs) {
  Pairs rest;
  for (const SpecPair& pair : pairs) {
    if (const auto field = natural_field(level, pair)) {
      put(map, field->name, field->is_list ? list_node(field->values) : text_node(field->values.front()));
    } else {
      rest.push_back(pair);
    }
  }
  put_pairs(map, rest);
}

Yaml fields_node(Level level, const Pairs& pairs) {
  Yaml map = map_node();
  put_fields(map, level, pairs);
  return map;
}

Yaml pairs_node(const Pairs& pairs) {
  Yaml map = map_node();
  put_pairs(map, pairs);
  return map;
}

Yaml lines_node(const std::vector<Pairs>& lines) {
  Yaml list{.kind = Yaml::Kind::list};
  for (const Pairs& line : lines) list.items.push_back(pairs_node(line));
  return list;
}

Yaml verbatim_node(const Verbatim& verbatim) {
  Yaml map = pairs_node(verbatim.settings);
  put_if_any(map, "lines", lines_node(verbatim.lines));
  return map;
}

Yaml gpus_node(const Gpus& gpus) {
  if (gpus.files.empty() && gpus.cores.empty() && gpus.settings.empty()) {
    return text_node((gpus.type.empty() ? "" : gpus.type + ":") + std::to_string(gpus.count));
  }
  Yaml map = map_node();
  put_if_any(map, "type", text_node(gpus.type));
  put(map, "count", text_node(std::to_string(gpus.count)));
  put_if_any(map, "files", text_node(gpus.files));
  put_if_any(map, "cores", list_node(gpus.cores));
  put_pairs(map, gpus.settings);
  return map;
}

void put_hardware(Yaml& map, const Hardware& hardware) {
  put_if_any(map, "machine_type", text_node(hardware.machine_type.text));
  put_fields(map, Level::node, hardware.settings);
  Yaml gpus{.kind = Yaml::Kind::list};
  for (const Gpus& each : hardware.gpus.value_or(std::vector<Gpus>())) gpus.items.push_back(gpus_node(each));
  put_if_any(map, "gpus", alone_if_single(std::move(gpus)));
}

void put_nodes(Yaml& document, const Spec& spec) {
  Yaml types = map_node();
  for (const NodeType& type : spec.node_types) {
    put(types, type.name.text, map_node());
    put_hardware(types.items.back(), type.hardware);
  }
  put_if_any(document, "node_types", std::move(types));

  Yaml sets = map_node();
  for (const NodeSetSpec& set : spec.node_sets) {
    Yaml map = map_node();
    put_if_any(map, "nodes", text_node(set.nodes.text));
    put_if_any(map, "type", text_node(set.type.text));
    put_hardware(map, set.hardware);
    put_if_any(map, "more_features", words_node(set.more_features));
    if (const auto& cloud = set.cloud) {
      if (cloud->static_count != 0) put(map, "static", text_node(std::to_string(cloud->static_count)));
      if (cloud->dynamic_count != 0) put(map, "dynamic", text_node(std::to_string(cloud->dynamic_count)));
      if (cloud->capacity == Capacity::spot) put(map, "capacity", text_node("spot"));
    }
    put(sets, set.name.text, std::move(map));
  }
  put_if_any(document, "node_sets", std::move(sets));
}

Yaml members_node(const Group& group) {
  Yaml map = map_node();
  if (group.nodes) put(map, "nodes", alone_if_single(words_node(*group.nodes)));
  return map;
}

Yaml partitions_node(const std::vector<PartitionSpec>& partitions) {
  Yaml all = map_node();
  for (const PartitionSpec& partition : partitions) {
    Yaml map = members_node(partition);
    put_if_any(map, "type", text_node(partition.type.text));
    if (partition.sharing)
      put(map, "sharing", text_node(partition.sharing == Sharing::cores ? "cores" : "exclusive"));
    put_fields(map, Level::partition, partition.settings);
    put(all, partition.name.text, std::move(map));
  }
  return all;
}

Yaml units_node(const std::vector<Group>& units) {
  Yaml all = map_node();
  for (const Group& unit : units) {
    Yaml map = members_node(unit);
    Pairs settings = unit.settings;
    for (SpecPair& pair : settings) {
      if (pair.key == "Switches") pair.key = "switches";
    }
    put_pairs(map, settings);
    put(all, unit.name.text, std::move(map));
  }
  return all;
}

Yaml topology_node(const TopologySpec& topology) {
  Yaml map = verbatim_node(topology);
  put_if_any(map, "switches", units_node(topology.switches));
  put_if_any(map, "blocks", units_node(topology.blocks));
  if (topology.yaml) put(map, "yaml", text_node(topology.yaml->text));
  return map;
}

Yaml cgroups_node(const Cgroups& cgroups) {
  Yaml map = map_node();
  put_if_any(map, "constrain", words_node(cgroups.constrain));
  put_pairs(map, cgroups.settings);
  return map;
}

Yaml files_node(const std::vector<ExtraFile>& files) {
  Yaml list{.kind = Yaml::Kind::list};
  for (const ExtraFile& file : files) {
    Yaml& map = list.items.emplace_back(map_node());
    put(map, "path", text_node(file.path));
    if (file.mode) put(map, "mode", text_node(fmt::format("{:04o}", *file.mode)));
    if (file.text) put(map, "text", text_node(*file.text));
  }
  return list;
}

}  // namespace

Yaml spec_document(const Spec& spec) {
  Yaml document = map_node();
  put(document, "version", text_node(std::to_string(format_version)));
  put_if_any(document, "name", text_node(spec.name.text));
  if (spec.release) put(document, "slurm_version", text_node(std::string(to_string(*spec.release))));
  put_if_any(document, "controllers", words_node(spec.controllers));
  put_if_any(document, "settings", pairs_node(spec.slurm.settings));
  put_nodes(document, spec);
  put_if_any(document, "partition_types", partitions_node(spec.partition_types));
  put_if_any(document, "partitions", partitions_node(spec.partitions));
  put_if_any(document, "lines", lines_node(spec.slurm.lines));
  if (spec.gres) put(document, "gres", verbatim_node(*spec.gres));
  if (spec.topology) put(document, "topology", topology_node(*spec.topology));
  if (spec.cgroups) put(document, "cgroups", cgroups_node(*spec.cgroups));
  if (spec.power_saving)
    put(document, "power_saving", fields_node(Level::power_saving, spec.power_saving->settings));
  Pairs scripts = spec.scripts;
  for (SpecPair& pair : scripts) pair.key = pair.key == "Prolog" ? "prolog" : "epilog";
  put_pairs(document, scripts);
  put_if_any(document, "health_check", fields_node(Level::health_check, spec.health_check));
  put_if_any(document, "extra_files", files_node(spec.extra_files));
  put_if_any(document, "files_from", text_node(spec.files_from.text));
  Yaml fleet = map_node();
  put_if_any(fleet, "config_dir", text_node(spec.fleet.config_dir));
  put_if_any(fleet, "extra_hosts", text_node(spec.fleet.extra_hosts));
  put_if_any(document, "fleet", std::move(fleet));
  return document;
}

std::string write_spec(const Spec& spec) { return yaml_text(spec_document(spec)); }

}  // namespace confc::spec
