#include <algorithm>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/model/host_names.h"

namespace confc::lint {
namespace {

void check_odd_node_name(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  for (const NodeGroup& group : cluster.groups) {
    const Setting& head = group.record->head;
    // An unclosed bracket is a bad host list.
    if (host_list_as_read(head.value, context.release) != head.value) continue;
    const auto odd = std::ranges::find_if(group.nodes, [&](NodeId id) {
      return cluster.nodes[id].address.find_first_of("[]{}()<>*?$;|&!'\"\\") != std::string::npos;
    });
    if (odd == group.nodes.end()) continue;
    report.warning(
        head.value_span,
        fmt::format("Slurm looks for a host that is literally called `{}`", cluster.nodes[*odd].address),
        "Write ranges like `gpu[01-08,12]`. Slurm knows no other patterns.");
  }
}

}  // namespace

extern const Rule odd_node_name_rule{
    .name = "odd-node-name",
    .severity = Severity::warning,
    .summary = "A node's name or address holds characters that no host name has.",
    .explanation =
        "A shell pattern, or a range that lost a bracket, defines one node with that very name. Slurm "
        "starts, "
        "fails to resolve it, and never has the nodes that were meant.",
    .bad = "NodeName=gpu{1..4} CPUs=8\n",
    .good = "NodeName=gpu[1-4] CPUs=8\n",
    .check = check_odd_node_name,
};

}  // namespace confc::lint
