#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_partition_select_parameters(const Context& context, Report& report) {
  static constexpr std::array<std::string_view, 4> units{"CR_Core_Memory", "CR_Core", "CR_Socket_Memory",
                                                         "CR_Socket"};
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "SelectTypeParameters")) {
    const Span span = setting->value_span;
    const auto* const unit = std::ranges::find_if(
        units, [&](std::string_view name) { return istarts_with(setting->value, name); });
    if (unit == units.end()) {
      report.error(span, stops_both,
                   fmt::format("a partition cannot have `SelectTypeParameters={}`", setting->value),
                   "Use CR_Core, CR_Core_Memory, CR_Socket or CR_Socket_Memory.");
    } else if (setting->value.size() > unit->size()) {
      report.warning(span, fmt::format("Slurm reads `{}` as {} and ignores the rest", setting->value, *unit),
                     "Other parameters can be set only for the whole cluster.");
    } else if (context.cluster.flags.select.resources.unit == ConsumableUnit::cpu) {
      report.warning(
          span, "a partition's SelectTypeParameters is ignored unless the cluster allocates cores or sockets",
          "Use select/cons_tres with CR_Core or CR_Socket for the cluster, or leave this out.");
    }
  }
}

}  // namespace

extern const Rule partition_select_parameters_rule{
    .name = "partition-select-parameters",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A partition's SelectTypeParameters is unknown, or cannot take effect.",
    .explanation =
        "A partition may choose only among CR_Core, CR_Core_Memory, CR_Socket and CR_Socket_Memory, and only "
        "when the cluster's SelectTypeParameters is one of those too. Slurm ignores whatever follows the "
        "first word.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES SelectTypeParameters=CR_CPU\n",
    .good =
        "SelectType=select/cons_tres\n"
        "SelectTypeParameters=CR_Core\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES SelectTypeParameters=CR_Socket\n",
    .check = check_partition_select_parameters,
};

}  // namespace confc::lint
