#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

constexpr std::array<std::string_view, 4> memory_size_keys{"DefMemPerCPU", "DefMemPerNode", "MaxMemPerCPU",
                                                           "MaxMemPerNode"};

bool needs_default_memory(const Partition& partition) {
  if (partition.record->damaged || partition.over_subscribe.mode == OverSubscribe::Mode::exclusive ||
      partition.settings.find("DefMemPerGPU") != nullptr)
    return false;
  return std::ranges::none_of(memory_size_keys,
                              [&](std::string_view key) { return partition.settings.find(key) != nullptr; });
}

void check_missing_default_memory(const Context& context, Report& report) {
  const TopLevel top(context);
  const Cluster& cluster = context.cluster;
  if (!top.plugin("SelectType").starts_with("cons_") || !top.is_sound("SelectTypeParameters") ||
      !top.mentions("SelectTypeParameters", "_Memory"))
    return;
  if (std::ranges::any_of(memory_size_keys, [&](std::string_view key) { return top.number(key) != 0U; }))
    return;

  std::uint64_t per_cpu = unlimited;
  std::vector<NodeId> sharable;
  for (const NodeId node : nodes_in_partitions(cluster, needs_default_memory)) {
    const NodeGroup& group = cluster.group_of(node);
    if (group.cpus < 2 || group.real_memory < group.cpus) continue;
    per_cpu = std::min(per_cpu, group.real_memory / group.cpus);
    sharable.push_back(node);
  }
  const NodeRanges wasted = NodeRanges::of(sharable);
  const Partition* first = nullptr;
  for (const Partition& partition : cluster.partitions) {
    if ((first == nullptr || partition.is_default) && needs_default_memory(partition) &&
        partition.nodes.intersects(wasted))
      first = &partition;
  }
  if (first == nullptr) return;
  const bool is_chosen = top.find("SelectTypeParameters") != nullptr;
  Finding& finding =
      report.warning(is_chosen ? top.where("SelectTypeParameters") : first->record->head.value_span,
                     fmt::format("memory is scheduled but has no default, so a job without `--mem` takes a "
                                 "whole node: `{}` runs {} at once on its {} CPUs",
                                 first->name, counted(first->nodes.size(), "such job"), first->total_cpus),
                     fmt::format("Set `DefMemPerCPU={}`.", per_cpu));
  if (!is_chosen || top.find("JobSubmitPlugins") != nullptr) finding.severity = Severity::note;
}

}  // namespace

extern const Rule missing_default_memory_rule{
    .name = "missing-default-memory",
    .severity = Severity::warning,
    .summary = "Memory is scheduled, but jobs have no default size.",
    .explanation =
        "A job that asks for no memory then gets all of a node's, so each node runs one such job while its "
        "other cores sit idle. This is only a note where a job-submit plugin may set a size, or where "
        "memory is scheduled merely by default.",
    .bad =
        "SelectTypeParameters=CR_Core_Memory\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .good =
        "SelectTypeParameters=CR_Core_Memory\n"
        "DefMemPerCPU=2000\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .check = check_missing_default_memory,
};

}  // namespace confc::lint
