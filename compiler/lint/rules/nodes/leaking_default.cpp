#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// The DEFAULT line's setting from which these nodes take their CPUs or memory. Null when their own line
// states any hardware.
const Setting* inherited_hardware(const NodeGroup& group) {
  const Setting* inherited = nullptr;
  for (const std::string_view key :
       {"Gres", "Sockets", "SocketsPerBoard", "CoresPerSocket", "CPUs", "RealMemory"}) {
    const Setting* setting = group.settings.find(key);
    if (is_own(*group.record, setting)) return nullptr;
    if (setting != nullptr) inherited = setting;
  }
  return inherited;
}

std::string_view name_stem(std::string_view name) { return name.substr(0, name.find_first_of("0123456789")); }

void check_leaking_default(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  const bool partitions_are_known = std::ranges::none_of(cluster.partitions, [](const Partition& partition) {
    return partition.record->damaged || !partition.undefined_nodes.empty();
  });
  if (!nodes_are_known(context) || !partitions_are_known) return;

  std::vector<bool> takes_jobs(cluster.groups.size());
  for (const NodeId node : nodes_in_partitions(cluster)) takes_jobs[cluster.nodes[node].group] = true;
  if (std::ranges::count(takes_jobs, false) == 0) return;
  std::set<const Setting*> compute_settings;
  std::set<std::string_view> compute_stems;  // a node named like the compute nodes is a spare one
  for (std::size_t index = 0; index < cluster.groups.size(); ++index) {
    if (!takes_jobs[index]) continue;
    const NodeGroup& group = cluster.groups[index];
    compute_settings.insert(group.settings.all.begin(), group.settings.all.end());
    for (const NodeId node : group.nodes) compute_stems.insert(name_stem(cluster.nodes[node].name));
  }

  for (std::size_t index = 0; index < cluster.groups.size(); ++index) {
    const NodeGroup& group = cluster.groups[index];
    if (takes_jobs[index] || group.nodes.empty()) continue;
    const Setting* inherited = inherited_hardware(group);
    const Node& node = cluster.nodes[group.nodes.front()];
    if (!compute_settings.contains(inherited) || compute_stems.contains(name_stem(node.name)) ||
        is_placeholder(node.state)) {
      continue;
    }
    const Span span = group.record->head.value_span;
    report
        .warning(span,
                 fmt::format("{} is in no partition, yet inherits {} and {} MB from a DEFAULT line",
                             name_list(cluster, group.nodes), counted(group.cpus, "CPU"), group.real_memory),
                 "Move it above that line, or state its own hardware.")
        .with_related(inherited->span(), "That line");
  }
}

}  // namespace

extern const Rule leaking_default_rule{
    .name = "leaking-default",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A node outside every partition inherits the hardware of compute nodes.",
    .explanation =
        "A NodeName=DEFAULT line applies to every node after it. A login or service node listed last takes "
        "the CPUs and memory of the compute nodes, and registers as invalid if it has less.",
    .bad =
        "NodeName=DEFAULT Sockets=2 CoresPerSocket=24 RealMemory=380000\n"
        "NodeName=big[1-2]\n"
        "NodeName=login1\n"
        "PartitionName=large Nodes=big[1-2] Default=YES\n",
    .good =
        "NodeName=login1\n"
        "NodeName=DEFAULT Sockets=2 CoresPerSocket=24 RealMemory=380000\n"
        "NodeName=big[1-2]\n"
        "PartitionName=large Nodes=big[1-2] Default=YES\n",
    .check = check_leaking_default,
};

}  // namespace confc::lint
