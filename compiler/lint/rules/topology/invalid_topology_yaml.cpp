#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/model/topology.h"

namespace confc::lint {
namespace {

void check_invalid_topology_yaml(const Context& context, Report& report) {
  if (!context.cluster.topology().from_yaml) return;
  for (const TopologyFault& fault : context.cluster.topology().faults) {
    if (fault.fatal) {
      report.error(fault.span, readers_of(Scope::topology), fault.cause,
                   "See `man topology.yaml` for the layout.");
    } else {
      report.warning(fault.span, fault.cause, "See `man topology.yaml` for the keys.");
    }
  }
  std::set<std::string_view> names;
  for (const Topology& topology : context.cluster.topology().all) {
    if (!names.insert(topology.name).second && !topology.name.empty()) {
      report.warning(topology.span, fmt::format("another topology is called `{}` too", topology.name),
                     "Rename one, so that partitions can choose it.");
    }
    for (const TopologyUnit& unit : topology.units) {
      for (const auto& [list, span] :
           {std::pair{&unit.node_list, unit.node_span}, {&unit.child_list, unit.child_span}}) {
        const auto count = count_hosts(*list);
        if (count) continue;
        report.error(span, readers_of(Scope::topology),
                     fmt::format("`{}` is not a host list: {}", *list, count.error().cause),
                     "Write names and ranges, such as `n[1-4],n8`.");
      }
    }
  }
}

}  // namespace

extern const Rule invalid_topology_yaml_rule{
    .name = "invalid-topology-yaml",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "topology.yaml does not have the shape that Slurm reads.",
    .explanation =
        "The file is a list of topologies. Each has a name and exactly one of `flat`, `tree`, `block`, "
        "`ring` and `torus3d`, and each switch, block, ring or torus in it has a name. Slurm passes over "
        "keys that it does not know.",
    .bad =
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.yaml\n"
        "- topology: net\n"
        "  cluster_default: true\n",
    .good =
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.yaml\n"
        "- topology: net\n"
        "  cluster_default: true\n"
        "  flat: true\n",
    .check = check_invalid_topology_yaml,
};

}  // namespace confc::lint
