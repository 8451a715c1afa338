#include "compiler/model/topology.h"

#include <algorithm>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "compiler/model/host_names.h"
#include "compiler/model/resolve/steps.h"
#include "compiler/model/resolve/topology_yaml.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

Topology::Kind kind_of_topology_plugin(TopologyPlugin plugin, Release release) {
  if (plugin == TopologyPlugin::tree) return Topology::Kind::tree;
  if (plugin == TopologyPlugin::block && release >= Release::v23_11) return Topology::Kind::block;
  if (plugin == TopologyPlugin::ring && release >= Release::v26_05) return Topology::Kind::ring;
  if (plugin == TopologyPlugin::torus3d && release >= Release::v26_05) return Topology::Kind::torus;
  return Topology::Kind::flat;
}

TopologyUnit unit_of_record(const Record& record) {
  const Span span = record.head.value_span;
  TopologyUnit unit{.name = record.head.value,
                    .span = span,
                    .node_span = span,
                    .child_span = span,
                    .damaged = record.damaged};
  if (const Setting* nodes = record.settings.find("Nodes")) {
    unit.node_list = nodes->value;
    unit.node_span = nodes->value_span;
  }
  if (const Setting* children = record.settings.find("Switches")) {
    unit.child_list = children->value;
    unit.child_span = children->value_span;
  }
  unit.lists_nothing = unit.node_span == span && unit.child_span == span;
  return unit;
}

Topology read_topology_conf(const Cluster& cluster) {
  const Config& config = *cluster.config;
  Topology topology;
  if (const Setting* plugin = config.slurm.settings.find("TopologyPlugin")) {
    topology.kind = kind_of_topology_plugin(cluster.plugins.topology, config.release);
    topology.span = plugin->value_span;
  } else if (!config.slurm.root && !config.topology.records.empty()) {
    // On its own, the file is read as its first line suggests.
    for (const auto kind : {Topology::Kind::tree, Topology::Kind::block, Topology::Kind::ring}) {
      if (line_scope(kind) == config.topology.records.front().scope) topology.kind = kind;
    }
  }
  for (const Record& record : config.topology.records) {
    if (record.scope == line_scope(topology.kind)) topology.units.push_back(unit_of_record(record));
  }
  const Setting* sizes = config.topology.settings.find("BlockSizes");
  if (sizes != nullptr && topology.kind == Topology::Kind::block) {
    topology.block_sizes_span = sizes->value_span;
    for (const std::string_view size : split(sizes->value)) {
      // Slurm stops reading a size at the first character that is no digit.
      topology.block_sizes.push_back(
          parse_decimal(size.substr(0, size.find_first_not_of("0123456789"))).value_or(0));
    }
  }
  return topology;
}

void make_node_set(std::vector<NodeId>& nodes) {
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
}

void find_unit_members(const Cluster& cluster, Topology& topology) {
  // A topology may call a node by its host name.
  std::unordered_map<std::string_view, NodeId> by_hostname;
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
    const Node& entry = cluster.nodes[node];
    if (entry.hostname != entry.name) by_hostname.emplace(entry.hostname, node);
  }
  std::unordered_map<std::string_view, std::uint32_t> by_name;
  for (std::uint32_t index = 0; index < topology.units.size(); ++index) {
    by_name.emplace(topology.units[index].name, index);
  }

  for (TopologyUnit& unit : topology.units) {
    for (std::string& name : host_names(unit.node_list, cluster.release())) {
      if (const auto node = cluster.find_node(name)) {
        unit.nodes.push_back(*node);
      } else if (const auto host = by_hostname.find(name); host != by_hostname.end()) {
        unit.nodes.push_back(host->second);
      } else {
        unit.undefined_nodes.push_back(std::move(name));
      }
    }
    if (topology.kind != Topology::Kind::ring) make_node_set(unit.nodes);
    if (!unit.node_list.empty()) continue;
    for (std::string& name : host_names(unit.child_list, cluster.release())) {
      if (const auto child = by_name.find(name); child != by_name.end()) {
        unit.children.push_back(child->second);
      } else {
        unit.undefined_children.push_back(std::move(name));
      }
    }
  }
}

// Works upwards from the leaves. A switch that waits for itself is never reached and keeps level -1.
void stack_switches(std::vector<TopologyUnit>& units) {
  std::vector<std::vector<std::uint32_t>> parents(units.size());
  std::vector<std::size_t> waiting(units.size());
  std::vector<std::uint32_t> ready;
  for (std::uint32_t index = 0; index < units.size(); ++index) {
    for (const std::uint32_t child : units[index].children) parents[child].push_back(index);
    waiting[index] = units[index].children.size();
    units[index].level = -1;
    if (waiting[index] == 0) ready.push_back(index);
  }
  while (!ready.empty()) {
    const std::uint32_t index = ready.back();
    ready.pop_back();
    TopologyUnit& unit = units[index];
    unit.level = 0;
    for (const std::uint32_t child : unit.children) {
      unit.level = std::max(unit.level, units[child].level + 1);
      unit.nodes.insert(unit.nodes.end(), units[child].nodes.begin(), units[child].nodes.end());
    }
    make_node_set(unit.nodes);
    for (const std::uint32_t parent : parents[index]) {
      if (--waiting[parent] == 0) ready.push_back(parent);
    }
  }
}

// From 25.05 a node may place itself, with Topology=NAME:UNIT. In a tree, UNIT is a path down from a known
// switch, and the switches on it that do not exist are made.
void place_declared_nodes(const Cluster& cluster, Topology& topology) {
  if (topology.kind != Topology::Kind::tree && topology.kind != Topology::Kind::block) return;
  std::unordered_map<std::string, std::uint32_t> by_name;
  for (std::uint32_t index = 0; index < topology.units.size(); ++index) {
    by_name.emplace(topology.units[index].name, index);
  }
  const auto follow = [&](const std::vector<std::string_view>& path, Span span) {
    std::optional<std::uint32_t> unit;
    for (const std::string_view step : std::span(path).subspan(1)) {
      const std::string name(step);
      if (!by_name.contains(name)) {
        if (!unit || topology.kind != Topology::Kind::tree) return std::optional<std::uint32_t>();
        by_name[name] = static_cast<std::uint32_t>(topology.units.size());
        topology.units[*unit].children.push_back(by_name[name]);
        topology.units.push_back({.name = name, .span = span, .node_span = span, .child_span = span});
      }
      unit = by_name[name];
    }
    return unit;
  };

  std::vector<std::pair<std::uint32_t, const NodeGroup*>> placed;
  for (const NodeGroup& group : cluster.groups) {
    const Setting* setting = group.settings.find("Topology");
    if (setting == nullptr) continue;
    for (const std::string_view item : split(setting->value)) {
      const std::vector<std::string_view> path = split(item, ":");
      if (path.empty() || path.front() != topology.name) continue;
      if (const auto unit = follow(path, setting->value_span)) placed.emplace_back(*unit, &group);
    }
  }
  for (TopologyUnit& unit : topology.units) {
    std::erase_if(unit.nodes,
                  [&](NodeId node) { return !cluster.group_of(node).settings.text("Topology").empty(); });
  }
  for (const auto& [index, group] : placed) {
    std::vector<NodeId>& nodes = topology.units[index].nodes;
    nodes.insert(nodes.end(), group->nodes.begin(), group->nodes.end());
  }
  for (TopologyUnit& unit : topology.units) make_node_set(unit.nodes);
}

}  // namespace

std::optional<Scope> line_scope(Topology::Kind kind) {
  switch (kind) {
    case Topology::Kind::tree:
      return Scope::switch_line;
    case Topology::Kind::block:
      return Scope::block;
    case Topology::Kind::ring:
      return Scope::ring;
    default:
      return std::nullopt;
  }
}

std::string_view unit_noun(Topology::Kind kind) {
  if (kind == Topology::Kind::tree) return "switch";
  if (kind == Topology::Kind::block) return "block";
  return kind == Topology::Kind::ring ? "ring" : "torus";
}

const Topology* ClusterTopology::find(std::string_view name) const {
  const auto found = std::ranges::find(all, name, &Topology::name);
  return found == all.end() ? nullptr : &*found;
}

const Topology& ClusterTopology::of(const Partition& partition) const {
  const Setting* name = partition.settings.find("Topology");
  const Topology* chosen = name != nullptr ? find(name->value) : nullptr;
  return chosen != nullptr ? *chosen : all.front();
}

bool reads_topology_yaml(const Config& config) {
  return config.topology_yaml && config.release >= Release::v25_05;
}

bool reads_topology_conf(const Cluster& cluster) {
  using enum TopologyPlugin;
  if (reads_topology_yaml(*cluster.config)) return false;
  const TopologyPlugin plugin = cluster.plugins.topology;
  return plugin == tree || plugin == block || plugin == ring || plugin == hypercube;
}

ClusterTopology resolve_topology(const Cluster& cluster) {
  const Config& config = *cluster.config;
  ClusterTopology result;
  if (reads_topology_yaml(config)) {
    result = read_topology_yaml(config, *config.topology_yaml);
    if (result.all.empty()) result.all.emplace_back();
  } else {
    result.all.push_back(read_topology_conf(cluster));
  }
  for (Topology& topology : result.all) {
    if (topology.units.empty()) continue;
    find_unit_members(cluster, topology);
    if (config.release >= Release::v25_05) place_declared_nodes(cluster, topology);
    if (topology.kind == Topology::Kind::tree) stack_switches(topology.units);
  }
  return result;
}

}  // namespace confc
