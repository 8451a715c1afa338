#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

struct MemorySetting {
  const Setting* setting = nullptr;
  std::uint64_t size = 0;
  bool per_cpu = false;
  bool of_partition = false;
};

// `kind` is "Def" or "Max". The partition wins over the cluster, and PerNode over PerCPU.
MemorySetting memory_setting(const Context& context, const Partition& partition, std::string_view kind) {
  for (const bool of_partition : {true, false}) {
    for (const bool per_cpu : {false, true}) {
      const std::string key = fmt::format("{}MemPer{}", kind, per_cpu ? "CPU" : "Node");
      const Setting* setting =
          of_partition ? partition.settings.find(key) : context.config.slurm.settings.find(key);
      const std::uint64_t size = setting != nullptr ? parse_number(setting->value).value_or(0) : 0;
      if (size == unlimited) return {};
      if (size > 0) return {setting, size, per_cpu, of_partition};
    }
  }
  return {};
}

// Empty when a node has `enough`, or when its size is not stated, which missing-memory reports.
std::optional<std::uint64_t> largest_memory(const Cluster& cluster, const Partition& partition,
                                            std::uint64_t enough) {
  std::optional<std::uint64_t> largest;
  for (const NodeId node : partition.nodes) {
    const std::uint64_t size = cluster.group_of(node).real_memory;
    if (size <= 1 || size >= enough) return std::nullopt;
    largest = std::max(largest.value_or(0), size);
  }
  return largest;
}

void check_partition_memory(const Context& context, Report& report) {
  for (const Partition& partition : context.cluster.partitions) {
    const MemorySetting usual = memory_setting(context, partition, "Def");
    if (usual.setting == nullptr || partition.record->damaged) continue;
    const MemorySetting most = memory_setting(context, partition, "Max");
    const auto largest = largest_memory(context.cluster, partition, usual.size);
    const Span span =
        is_own(*partition.record, usual.setting) ? usual.setting->span() : partition.record->head.span();
    const std::string subject = fmt::format("in partition `{}`, {} ({} MB) is above", partition.name,
                                            usual.setting->name, usual.size);
    // A DefMemPerNode above MaxMemPerCPU is no conflict: Slurm gives the job more CPUs.
    const bool comparable = most.setting != nullptr && (usual.per_cpu || !most.per_cpu) &&
                            (usual.of_partition || most.of_partition);
    if (comparable && usual.size > most.size) {
      report.warning(span, fmt::format("{} {} ({} MB)", subject, most.setting->name, most.size),
                     "Give the partition a default within its limit.");
    } else if (largest && !has_dynamic_nodes(context)) {
      report.warning(
          span,
          fmt::format("{} the memory of its largest node ({} MB), so no default job fits", subject, *largest),
          "Give the partition a smaller default. Both sizes are in MB.");
    }
  }
}

}  // namespace

extern const Rule partition_memory_rule{
    .name = "partition-memory",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A partition's default memory fits none of its jobs.",
    .explanation =
        "A job that asks for no memory gets the partition's default, or else the cluster's. When that is "
        "above the partition's own maximum or above its largest node, every such job is refused.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES DefMemPerNode=32000\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES DefMemPerCPU=2000\n",
    .check = check_partition_memory,
};

}  // namespace confc::lint
