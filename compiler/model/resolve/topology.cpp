#include "compiler/model/topology.h"

#include <algorithm>
#include <map>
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

using NodesByHostname = std::unordered_map<std::string_view, NodeId>;

void find_unit_nodes(const Cluster& cluster, const NodesByHostname& by_hostname, bool is_ring,
                     TopologyUnit& unit) {
  std::vector<NodeRange> ranges;
  visit_host_names(
      unit.node_list, cluster.release(), [&](const std::string& name, std::size_t count) -> std::size_t {
        if (const auto node = cluster.find_node(name)) {
          ranges.push_back({*node, std::min(cluster.series_ends[*node], *node + static_cast<NodeId>(count))});
          return ranges.back().end - *node;
        }
        if (const auto host = by_hostname.find(name); host != by_hostname.end()) {
          ranges.push_back({host->second, host->second + 1});
        } else {
          unit.undefined_nodes.push_back(name);
        }
        return 1;
      });
  for (const auto& [first, end] : ranges) {
    for (NodeId node = first; is_ring && node < end; ++node) unit.ring.push_back(node);
  }
  unit.nodes = NodeRanges(std::move(ranges));
}

void find_unit_members(const Cluster& cluster, Topology& topology) {
  // A topology may call a node by its host name.
  NodesByHostname by_hostname;
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
    const Node& entry = cluster.nodes[node];
    if (entry.hostname != entry.name) by_hostname.emplace(entry.hostname, node);
  }
  std::unordered_map<std::string_view, std::uint32_t> by_name;
  for (std::uint32_t index = 0; index < topology.units.size(); ++index) {
    by_name.emplace(topology.units[index].name, index);
  }

  std::unordered_map<std::string_view, const TopologyUnit*> by_children;  // spines list the same leaves
  for (TopologyUnit& unit : topology.units) {
    find_unit_nodes(cluster, by_hostname, topology.kind == Topology::Kind::ring, unit);
    if (!unit.node_list.empty()) continue;
    if (const auto [twin, is_new] = by_children.try_emplace(unit.child_list, &unit); !is_new) {
      unit.children = twin->second->children;
      unit.undefined_children = twin->second->undefined_children;
      continue;
    }
    for (std::string& name : host_names(unit.child_list, cluster.release())) {
      if (const auto child = by_name.find(name); child != by_name.end()) {
        unit.children.push_back(child->second);
      } else {
        unit.undefined_children.push_back(std::move(name));
      }
    }
  }
}

// The switches that have the same children, as spines do.
struct TwinSwitches {
  std::vector<std::uint32_t> members;
  std::size_t waiting = 0;  // the children that have no level yet
};

void stack_twins(const TwinSwitches& twins, std::vector<TopologyUnit>& units) {
  int level = 0;
  std::vector<NodeRange> ranges;
  for (const std::uint32_t child : units[twins.members.front()].children) {
    level = std::max(level, units[child].level + 1);
    units[child].nodes.append_to(ranges);
  }
  const NodeRanges below(std::move(ranges));
  for (const std::uint32_t index : twins.members) {
    TopologyUnit& unit = units[index];
    unit.level = level;
    std::vector<NodeRange> all;
    unit.nodes.append_to(all);
    if (all.empty()) {
      unit.nodes = below;
    } else {
      below.append_to(all);
      unit.nodes = NodeRanges(std::move(all));
    }
  }
}

// Works upwards from the leaves. A switch that waits for itself is never reached and keeps level -1.
void stack_switches(std::vector<TopologyUnit>& units) {
  std::map<std::vector<std::uint32_t>, TwinSwitches> by_children;
  for (std::uint32_t index = 0; index < units.size(); ++index) {
    by_children[units[index].children].members.push_back(index);
    units[index].level = -1;
  }
  std::vector<std::vector<TwinSwitches*>> parents(units.size());
  std::vector<const TwinSwitches*> ready;
  for (auto& [children, twins] : by_children) {
    for (const std::uint32_t child : children) parents[child].push_back(&twins);
    twins.waiting = children.size();
    if (children.empty()) ready.push_back(&twins);
  }
  while (!ready.empty()) {
    const TwinSwitches& twins = *ready.back();
    ready.pop_back();
    stack_twins(twins, units);
    for (const std::uint32_t index : twins.members) {
      for (TwinSwitches* above : parents[index]) {
        if (--above->waiting == 0) ready.push_back(above);
      }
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

  std::vector<NodeId> declared;
  std::map<std::uint32_t, std::vector<NodeRange>> placed;  // by unit
  for (const NodeGroup& group : cluster.groups) {
    const Setting* setting = group.settings.find("Topology");
    if (setting == nullptr || setting->value.empty()) continue;
    declared.insert(declared.end(), group.nodes.begin(), group.nodes.end());
    for (const std::string_view item : split(setting->value)) {
      const std::vector<std::string_view> path = split(item, ":");
      if (path.empty() || path.front() != topology.name) continue;
      if (const auto unit = follow(path, setting->value_span))
        NodeRanges::of(group.nodes).append_to(placed[*unit]);
    }
  }
  const NodeRanges moved = NodeRanges::of(declared);
  for (TopologyUnit& unit : topology.units) unit.nodes = unit.nodes - moved;
  for (auto& [index, ranges] : placed) {
    topology.units[index].nodes.append_to(ranges);
    topology.units[index].nodes = NodeRanges(std::move(ranges));
  }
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
