#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_missing_memory(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  constexpr std::string_view remedy =
      "Set RealMemory, in MB, a little below what `slurmd -C` prints on the node.";
  for (const Setting* setting : settings_in_use(cluster.groups, "RealMemory")) {
    if (parse_number(setting->value) == 0)
      report.warning(setting->span(), "RealMemory is 0, so no job fits", std::string(remedy));
  }
  if (context.config.slurm.incomplete) return;

  const NodeRanges taking_jobs = nodes_in_partitions(cluster);
  const NodeGroup* first = nullptr;
  std::vector<NodeId> nodes;
  for (const NodeGroup& group : cluster.groups) {
    if (group.record->damaged) return;
    if (group.settings.find("RealMemory") != nullptr) continue;
    for (const NodeId node : group.nodes) {
      if (taking_jobs.contains(node)) nodes.push_back(node);
    }
    if (first == nullptr && !nodes.empty()) first = &group;
  }
  if (first == nullptr) return;

  const Span span = first->record->head.value_span;
  const std::string problem =
      fmt::format("{} has no RealMemory, which defaults to 1 MB", name_list(cluster, nodes));
  for (const std::string_view key : {"DefMemPerCPU", "DefMemPerNode"}) {
    if (const std::uint64_t size = context.config.number(key); size > 1 && size != unlimited) {
      report.warning(span, fmt::format("{}; not even a default job fits ({}={})", problem, key, size),
                     std::string(remedy));
      return;
    }
  }
  const bool is_scheduled = context.cluster.flags.select.resources.memory &&
                            context.config.slurm.settings.find("SelectTypeParameters") != nullptr;
  Finding& finding =
      report.note(span, problem + "; jobs that ask for memory are refused", std::string(remedy));
  if (is_scheduled) finding.severity = Severity::warning;
}

}  // namespace

extern const Rule missing_memory_rule{
    .name = "missing-memory",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A node has no RealMemory.",
    .explanation =
        "Slurm does not take the size from the node. Without RealMemory it counts 1 MB, and refuses every "
        "job that asks for more. This is a warning where the configuration schedules or hands out memory, "
        "and otherwise a note.",
    .bad =
        "SelectTypeParameters=CR_Core_Memory\n"
        "DefMemPerCPU=1000\n"
        "NodeName=n[1-4] CPUs=8\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .good =
        "SelectTypeParameters=CR_Core_Memory\n"
        "DefMemPerCPU=1000\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .check = check_missing_memory,
};

}  // namespace confc::lint
