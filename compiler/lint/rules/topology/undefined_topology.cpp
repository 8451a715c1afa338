#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/topology.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

const Topology* find_named_topology(const Context& context, const Setting& setting, std::string_view name,
                                    Report& report) {
  const Topology* topology = context.cluster.topology().find(name);
  if (topology != nullptr) return topology;
  std::vector<std::string_view> names;
  for (const Topology& known : context.cluster.topology().all) names.push_back(known.name);
  report.error(setting.value_span, stops_slurmctld, fmt::format("there is no topology `{}`", name),
               context.cluster.topology().from_yaml
                   ? suggest_word(name, names)
                   : "Define it in topology.yaml. Without that file, the only one is `default`.");
  return nullptr;
}

void check_node_place(const Context& context, const Setting& setting, std::string_view item, Report& report) {
  const std::vector<std::string_view> path = split(item, ":");
  const Topology* topology =
      path.empty() ? nullptr : find_named_topology(context, setting, path.front(), report);
  if (topology == nullptr || path.size() < 2 || topology->units.empty() ||
      (topology->kind != Topology::Kind::tree && topology->kind != Topology::Kind::block)) {
    return;
  }
  const auto last = std::ranges::find(topology->units, path.back(), &TopologyUnit::name);
  if (std::ranges::find(topology->units, path[1], &TopologyUnit::name) == topology->units.end()) {
    report.error(
        setting.value_span, stops_slurmctld,
        fmt::format("topology `{}` has no {} `{}`", topology->name, unit_noun(topology->kind), path[1]),
        "Name one that the topology defines.");
  } else if (last != topology->units.end() && last->level > 0) {
    report.error(setting.value_span, stops_slurmctld, fmt::format("`{}` is not a leaf switch", last->name),
                 "End the path with a switch that has no child switches.");
  }
}

void check_undefined_topology(const Context& context, Report& report) {
  if (std::ranges::any_of(context.cluster.topology().faults, &TopologyFault::fatal) ||
      context.config.topology.incomplete)
    return;
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "Topology")) {
    find_named_topology(context, *setting, setting->value, report);
  }
  std::set<std::string_view> checked;
  for (const Setting* setting : settings_in_use(context.cluster.groups, "Topology")) {
    for (const std::string_view item : split(setting->value)) {
      if (checked.insert(item).second) check_node_place(context, *setting, item, report);
    }
  }
}

}  // namespace

extern const Rule undefined_topology_rule{
    .name = "undefined-topology",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A partition or node names a topology, switch or block that does not exist.",
    .explanation =
        "A partition's Topology is a name from topology.yaml; without that file the only one is `default`. A "
        "node's Topology is `NAME:UNIT`, where UNIT is a block, or a path of switches from a defined one "
        "down to a leaf.",
    .bad =
        "NodeName=n[1-4] RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES Topology=fabric\n",
    .good =
        "NodeName=n[1-4] RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES Topology=fabric\n"
        "--- topology.yaml\n"
        "- topology: fabric\n"
        "  flat: true\n",
    .check = check_undefined_topology,
};

}  // namespace confc::lint
