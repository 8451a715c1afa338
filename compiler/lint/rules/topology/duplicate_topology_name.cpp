#include <string_view>
#include <unordered_map>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/topology.h"

namespace confc::lint {
namespace {

void check_duplicate_topology_name(const Context& context, Report& report) {
  for (const Topology& topology : context.cluster.topology().all) {
    std::unordered_map<std::string_view, Span> seen;
    for (const TopologyUnit& unit : topology.units) {
      const auto [first, is_new] = seen.emplace(unit.name, unit.span);
      if (is_new || unit.name.empty()) continue;
      report
          .error(unit.span, readers_of(Scope::topology),
                 fmt::format("{} `{}` is already defined", unit_noun(topology.kind), unit.name),
                 "Join the two, or rename one.")
          .with_related(first->second, "The first definition");
    }
  }
}

}  // namespace

extern const Rule duplicate_topology_name_rule{
    .name = "duplicate-topology-name",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A switch, block or ring is defined more than once.",
    .explanation =
        "Each has one entry. A second one of the same name does not add to the first: it stops the daemons.",
    .bad =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "SwitchName=leaf Nodes=n[1-2]\n"
        "SwitchName=leaf Nodes=n[3-4]\n",
    .good =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "SwitchName=leaf Nodes=n[1-4]\n",
    .check = check_duplicate_topology_name,
};

}  // namespace confc::lint
