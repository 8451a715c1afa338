#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/topology.h"

namespace confc::lint {
namespace {

void report_missing_file(const Config& config, const Topology& topology, Report& report) {
  report.error(topology.span, readers_of(Scope::topology),
               fmt::format("`{}` needs a {}, and there is none", config.value("TopologyPlugin"),
                           topology.kind == Topology::Kind::torus ? "topology.yaml" : "topology.conf"),
               "Put one beside slurm.conf, or leave TopologyPlugin out.");
}

void check_missing_topology(const Context& context, Report& report) {
  const Config& config = context.config;
  const ClusterTopology& network = context.cluster.topology();
  if (!config.slurm.root || !network.faults.empty()) return;
  if (context.release < Release::v25_05 &&
      context.cluster.plugins.topology == TopologyPlugin::legacy_3d_torus) {
    report.error(network.all.front().span, stops_slurmctld,
                 "topology/3d_torus works only in a Slurm built for three dimensions", "Use topology/tree.");
  }
  if (context.release < Release::v23_11 && context.cluster.plugins.topology == TopologyPlugin::hypercube &&
      !config.topology.root) {
    report_missing_file(config, network.all.front(), report);
  }
  for (const Topology& topology : network.all) {
    if (topology.kind == Topology::Kind::flat || !topology.units.empty()) continue;
    if (!network.from_yaml && (!config.topology.root || topology.kind == Topology::Kind::torus)) {
      report_missing_file(config, topology, report);
    } else if (network.from_yaml || (!config.topology.incomplete && config.topology.records.empty())) {
      Finding& finding = report.warning(
          topology.span,
          network.from_yaml ? fmt::format("topology `{}` is empty", topology.name) : "topology.conf is empty",
          "Describe the network, or use no topology.");
      if (context.release >= Release::v25_11) {
        make_error(finding, readers_of(Scope::topology)).accepted_by(ReleaseSet::before(Release::v25_11));
      }
    }
  }
}

}  // namespace

extern const Rule missing_topology_rule{
    .name = "missing-topology",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The topology plugin has nothing to read.",
    .explanation =
        "The tree, block, ring and hypercube plugins stop the daemons when topology.conf is missing, and "
        "from 25.11 "
        "also when it defines nothing. topology/torus3d reads only topology.yaml. topology/3d_torus needs a "
        "Slurm built for three dimensions.",
    .bad =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n",
    .good =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "SwitchName=leaf1 Nodes=n[1-4]\n",
    .check = check_missing_topology,
};

}  // namespace confc::lint
