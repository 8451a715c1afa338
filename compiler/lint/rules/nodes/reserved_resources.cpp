#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/index_list.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

std::string cpu_spec_list_problem(const NodeGroup& group, std::string_view value) {
  const IndexList list = parse_index_list(value);
  if (list.highest >= group.cpus) {
    return fmt::format("CpuSpecList names CPU {}, but the last is {}; Slurm ignores the list", list.highest,
                       group.cpus - 1);
  }
  if (!list.well_formed) return fmt::format("`{}` is not a list of CPU numbers", value);
  return list.indices.size() == group.cpus ? "CpuSpecList leaves no CPU for jobs" : "";
}

void check_reserved_resources(const Context& context, Report& report) {
  NodeFindings findings;
  for (const NodeGroup& group : context.cluster.groups) {
    if (group.record->damaged) continue;
    const auto warn = [&](std::string_view key, std::string message, std::string remedy) {
      findings.add(group.nodes, {.severity = Severity::warning,
                                 .span = group.settings.find(key)->span(),
                                 .message = std::move(message),
                                 .remedy = std::move(remedy)});
    };
    const std::uint64_t cores = std::uint64_t{group.sockets} * group.cores_per_socket;
    const std::uint64_t reserved = group.settings.number("CoreSpecCount").value_or(0);
    const Setting* list = group.settings.find("CpuSpecList");
    if (reserved > 0 && list != nullptr) {
      warn("CoreSpecCount", "CoreSpecCount is ignored, because CpuSpecList is set too",
           "Keep one of the two.");
    } else if (reserved >= cores) {
      warn("CoreSpecCount",
           fmt::format("CoreSpecCount reserves {} of {}; Slurm will reserve 1", reserved,
                       counted(cores, "core")),
           "Reserve fewer cores than the node has.");
    }
    if (list != nullptr) {
      if (std::string problem = cpu_spec_list_problem(group, list->value); !problem.empty()) {
        warn("CpuSpecList", std::move(problem),
             "List some of the node's CPUs, counted from 0, such as `0-1`.");
      }
    }
    const std::uint64_t memory = group.settings.number("MemSpecLimit").value_or(0);
    if (memory > 0 && memory >= group.real_memory) {
      warn("MemSpecLimit",
           fmt::format("MemSpecLimit reserves {} of {} MB; Slurm will reserve none", memory,
                       group.real_memory),
           "MemSpecLimit is what jobs may not use. Set it below RealMemory.");
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule reserved_resources_rule{
    .name = "reserved-resources",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A node reserves cores or memory that it does not have.",
    .explanation =
        "CoreSpecCount, CpuSpecList and MemSpecLimit keep part of a node from jobs. Slurm changes or drops a "
        "reservation that takes the whole node or reaches beyond it, and ignores CoreSpecCount beside "
        "CpuSpecList.",
    .bad = "NodeName=n1 CPUs=4 RealMemory=16000 CoreSpecCount=4\n",
    .good = "NodeName=n1 CPUs=4 RealMemory=16000 CoreSpecCount=1 MemSpecLimit=1000\n",
    .check = check_reserved_resources,
};

}  // namespace confc::lint
