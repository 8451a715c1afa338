#include <algorithm>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/model/topology.h"

namespace confc::lint {
namespace {

std::string_view topology_plugin_for(Scope scope) {
  if (scope == Scope::switch_line) return "topology/tree";
  return scope == Scope::block ? "topology/block" : "topology/ring";
}

void check_topology_plugin(const Context& context, Report& report) {
  const Config& config = context.config;
  if (!config.slurm.root || config.slurm.incomplete) return;
  const std::vector<Record>& records = config.topology.records;
  const auto scope = line_scope(context.cluster.topology().all.front().kind);
  if (config.topology_yaml && !context.cluster.topology().from_yaml && !config.topology.root) {
    report
        .warning({*config.topology_yaml, 0, 0}, "Slurm reads topology.yaml only from 25.05",
                 "Describe the network in topology.conf.")
        .accepted_by(ReleaseSet::since(Release::v25_05));
  }
  if (records.empty()) return;

  if (context.cluster.topology().from_yaml) {
    report.warning(records.front().head.span(), "topology.conf is ignored, because there is a topology.yaml",
                   "Keep one of the two files.");
  } else if (!scope) {
    // An unknown plugin is a finding of its own.
    const std::string_view plugin = config.slurm.settings.text("TopologyPlugin");
    if (!plugin.empty() && !plugin.ends_with("none") && !plugin.ends_with("default") &&
        !plugin.ends_with("flat"))
      return;
    report.warning(records.front().head.span(),
                   "topology.conf is ignored, because no TopologyPlugin reads it",
                   fmt::format("Set `TopologyPlugin={}`, or remove the file.",
                               topology_plugin_for(records.front().scope)));
  } else {
    const auto foreign =
        std::ranges::find_if(records, [&](const Record& record) { return record.scope != scope; });
    const Setting* sizes = scope != Scope::block && !config.topology.settings.all.empty()
                               ? &config.topology.settings.all.front()
                               : nullptr;
    const Setting* head = foreign != records.end() ? &foreign->head : sizes;
    if (head == nullptr) return;
    report.error(head->span(), readers_of(Scope::topology),
                 fmt::format("{} does not take {}", topology_plugin_for(*scope), head->name),
                 fmt::format("That belongs to {}, and a topology.conf is for one plugin.",
                             topology_plugin_for(foreign != records.end() ? foreign->scope : Scope::block)));
  }
}

}  // namespace

extern const Rule topology_plugin_rule{
    .name = "topology-plugin",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The topology files and TopologyPlugin do not go together.",
    .explanation =
        "topology.conf is read only by the plugin that TopologyPlugin names, and each plugin refuses the "
        "lines of the others. From 25.05 a topology.yaml replaces both; earlier releases do not read it.",
    .bad =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "BlockName=b1 Nodes=n[1-4]\n",
    .good =
        "TopologyPlugin=topology/block\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "BlockName=b1 Nodes=n[1-4]\n",
    .check = check_topology_plugin,
};

}  // namespace confc::lint
