#include <cstdlib>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// Slurm looks only at the first character after the number.
bool is_tres_weight(const std::string& text) {
  char* rest = nullptr;
  const double weight = std::strtod(text.c_str(), &rest);
  return !text.empty() && weight < 1e308 && (*rest == '\0' || icontains("KMGTP", std::string_view(rest, 1)));
}

void check_tres_weights(const Context& context, const Setting& setting, Report& report) {
  for (const std::string_view item : split(setting.value)) {
    const std::size_t equals = item.find('=');
    const std::string_view name = item.substr(0, equals);
    if (equals == std::string_view::npos || !is_tres_weight(std::string(item.substr(equals + 1)))) {
      report.error(setting.value_span, stops_slurmctld,
                   fmt::format("`{}` is not a resource with a weight", item),
                   "Write items such as `CPU=1.0,Mem=0.25G`.");
      return;
    }
    if (is_tracked_tres(context, name) || context.config.slurm.incomplete) continue;
    const bool can_be_added = name.find('/') != std::string_view::npos;
    Finding& finding = report.warning(
        setting.value_span, fmt::format("`{}` is not a resource that Slurm tracks here", name),
        can_be_added ? fmt::format("Add `{}` to AccountingStorageTRES.", to_lower(name))
                     : "Use CPU, Mem, Node, or a name in AccountingStorageTRES such as GRES/gpu.");
    if (!can_be_added || !context.cluster.plugins.slurmdbd) {
      make_error(finding, stops_slurmctld);
      return;
    }
  }
}

void check_invalid_tres_weights(const Context& context, Report& report) {
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "TRESBillingWeights")) {
    check_tres_weights(context, *setting, report);
  }
  const Setting* priority = context.config.slurm.settings.find("PriorityWeightTRES");
  if (priority != nullptr && context.cluster.plugins.priority == PriorityPlugin::multifactor)
    check_tres_weights(context, *priority, report);
  for (const Setting* setting : settings_in_use(context.cluster.groups, "TRESWeights")) {
    check_tres_weights(context, *setting, report);
  }
}

}  // namespace

extern const Rule invalid_tres_weights_rule{
    .name = "invalid-tres-weights",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "TRESBillingWeights, PriorityWeightTRES or a node's TRESWeights cannot be read.",
    .explanation =
        "Each item is a resource, `=` and a number with an optional K, M, G, T or P. Resources other than "
        "the built-in ones must be in AccountingStorageTRES. With slurmdbd the database may know more of "
        "them, so an unlisted one is then a warning.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES TRESBillingWeights=\"CPU=1.0,Memory=0.25G\"\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES TRESBillingWeights=\"CPU=1.0,Mem=0.25G\"\n",
    .check = check_invalid_tres_weights,
};

}  // namespace confc::lint
