#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_node_count(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  const Section& slurm = context.config.slurm;
  const std::size_t count = cluster.nodes.size();
  const Setting* limit = slurm.settings.find("MaxNodeCount");
  constexpr std::size_t most_nodes = 65536;
  const auto most = limit != nullptr ? parse_number(limit->value, 32) : std::nullopt;
  const bool is_limited = most && (*most > 0 || context.release > Release::v22_05);
  if (is_limited && count > *most) {
    report.error(limit->value_span, stops_both,
                 fmt::format("MaxNodeCount is {}, but the files define {}", *most, counted(count, "node")),
                 "It counts all nodes, not only dynamic ones. Raise it or leave it out.");
  } else if (count > most_nodes + 1 &&
             context.release >= Release::v24_11) {  // Slurm lets one more slip through
    report
        .error(cluster.groups.back().record->head.value_span, stops_both,
               fmt::format("the files define {} nodes, and Slurm takes {}", count, most_nodes),
               "Split the cluster, or check the ranges for a digit too many.")
        .accepted_by(ReleaseSet::before(Release::v24_11));
  }

  if (!cluster.groups.empty() || !nodes_are_known(context) || has_dynamic_nodes(context)) return;
  const Span start{*slurm.root, 0, 0};
  if (context.release < Release::v22_05) {
    report
        .error(start, stops_both, "no NodeName line defines a node",
               "Add the line that `slurmd -C` prints on a node.")
        .accepted_by(ReleaseSet::since(Release::v22_05));
  } else if (!cluster.partitions.empty() &&
             std::ranges::all_of(cluster.partitions, [](const Partition& partition) {
               return partition.undefined_nodes.empty();
             })) {
    report.warning(start, "no NodeName line defines a node, so no job can run",
                   "Add the line that `slurmd -C` prints on a node, or set MaxNodeCount for dynamic nodes.");
  }
}

}  // namespace

extern const Rule node_count_rule{
    .name = "node-count",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The cluster has no nodes, or more than Slurm allows.",
    .explanation =
        "Up to 21.08 the controller needs at least one node; later releases can start empty and wait for "
        "dynamic nodes, if MaxNodeCount leaves room. The nodes in the files may not exceed MaxNodeCount, nor "
        "65,536 from 24.11.",
    .bad =
        "MaxNodeCount=2\n"
        "NodeName=n[1-4] RealMemory=16000\n",
    .good =
        "MaxNodeCount=64\n"
        "NodeName=n[1-4] RealMemory=16000\n",
    .check = check_node_count,
};

}  // namespace confc::lint
