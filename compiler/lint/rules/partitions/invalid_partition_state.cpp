#include <array>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

void check_invalid_partition_state(const Context& context, Report& report) {
  static constexpr std::array<std::string_view, 4> states{"UP", "DOWN", "DRAIN", "INACTIVE"};
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "State")) {
    if (parse_partition_state(setting->value)) continue;
    spelling_fix(report.error(setting->value_span, stops_both,
                              fmt::format("`{}` is not a state of partitions", setting->value),
                              suggest_word(setting->value, states)),
                 *setting, states);
  }
}

}  // namespace

extern const Rule invalid_partition_state_rule{
    .name = "invalid-partition-state",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A partition's State is not one that Slurm knows.",
    .explanation = "A partition is UP, DOWN, DRAIN or INACTIVE. IDLE and UNKNOWN are states of nodes.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES State=IDLE\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES State=UP\n",
    .check = check_invalid_partition_state,
};

}  // namespace confc::lint
