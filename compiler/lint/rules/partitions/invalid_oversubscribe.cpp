#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_oversubscribe_value(const Setting& setting, Report& report) {
  static constexpr std::array<std::string_view, 4> modes{"NO", "EXCLUSIVE", "YES", "FORCE"};
  const std::string value = to_upper(setting.value);
  if (std::ranges::count(modes, value) > 0) return;
  if (value.starts_with("YES:") || value.starts_with("FORCE:")) {
    const long least = value.starts_with("YES:") ? 2 : 1;
    if (std::strtol(value.c_str() + value.find(':') + 1, nullptr, 10) >= least) return;
    report.warning(setting.value_span,
                   fmt::format("`{}` has a bad count of jobs; Slurm will use NO", setting.value),
                   fmt::format("Write a whole number of at least {} after the colon.", least));
    return;
  }
  Finding& finding = report.error(
      setting.value_span, stops_both, fmt::format("`{}` is not a value of OverSubscribe", setting.value),
      value == "USER" ? "To give each node to one user, write `ExclusiveUser=YES`."
                      : suggest_word(value, modes));
  if (const auto flag = parse_boolean(value)) {
    const std::string_view word = *flag ? "YES" : "NO";
    finding.with_fix({fmt::format("Write `{}`", word), {replace_value(setting, word)}, true});
  } else {
    spelling_fix(finding, setting, modes);
  }
}

void check_invalid_oversubscribe(const Context& context, Report& report) {
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "OverSubscribe")) {
    check_oversubscribe_value(*setting, report);
  }
  static constexpr std::array<std::string_view, 4> kinds{"NO", "NODE", "USER", "TOPO"};
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "Exclusive")) {
    const std::string value = to_upper(setting->value);
    if (value == "NONE" || std::ranges::count(kinds, value) > 0) continue;
    spelling_fix(report.error(setting->value_span, stops_both,
                              fmt::format("`{}` is not a value of Exclusive", setting->value),
                              suggest_word(value, kinds)),
                 *setting, kinds);
  }
}

}  // namespace

extern const Rule invalid_oversubscribe_rule{
    .name = "invalid-oversubscribe",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A partition's OverSubscribe or Exclusive has a value that Slurm does not take.",
    .explanation =
        "OverSubscribe is NO, EXCLUSIVE, YES or FORCE. The last two may add a count of jobs, at least 2 for "
        "YES and 1 for FORCE; with a bad count Slurm falls back to NO. From 26.05, Exclusive is NO, NODE, "
        "USER or TOPO.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES OverSubscribe=TRUE\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES OverSubscribe=FORCE:2\n",
    .check = check_invalid_oversubscribe,
};

}  // namespace confc::lint
