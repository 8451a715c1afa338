#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

constexpr std::array<std::string_view, 6> priority_weights{"PriorityWeightAge",       "PriorityWeightAssoc",
                                                           "PriorityWeightFairshare", "PriorityWeightJobSize",
                                                           "PriorityWeightPartition", "PriorityWeightQOS"};

void check_weights_need_database(const TopLevel& top, Report& report) {
  if (top.plugin("PriorityType") != "multifactor" || top.plugin("AccountingStorageType") != "none") return;
  std::vector<std::string_view> lost{"PriorityWeightAge", "PriorityWeightFairshare"};
  std::erase_if(lost, [&](std::string_view name) { return top.number(name).value_or(0) == 0; });
  if (lost.empty()) return;
  report.warning(top.where(lost.front()),
                 lost.size() == 1
                     ? fmt::format("`{}` is ignored without slurmdbd", lost[0])
                     : fmt::format("`{}` and `{}` are ignored without slurmdbd", lost[0], lost[1]),
                 "Set `AccountingStorageType=accounting_storage/slurmdbd`, or a weight of 0.");
}

void check_priority_settings(const Context& context, Report& report) {
  const TopLevel top(context);
  if (parse_minutes(top.value("PriorityDecayHalfLife")) == 0U && top.lacks("PriorityUsageResetPeriod")) {
    report.error(top.where("PriorityDecayHalfLife"), stops_both,
                 "with `PriorityDecayHalfLife=0`, usage would grow for ever",
                 "Set `PriorityUsageResetPeriod`, or a half-life.");
  }
  check_weights_need_database(top, report);

  std::uint64_t total = 0;
  const auto weight = [&](std::string_view name) { return top.number(name).value_or(0); };
  for (const std::string_view name : priority_weights) total += weight(name);
  const Span heaviest = top.where(std::ranges::max(priority_weights, {}, weight));
  if (total > UINT32_MAX) {
    report.warning(heaviest,
                   fmt::format("the priority weights add up to {}, so priorities may overflow", total),
                   fmt::format("Scale them down to a sum of at most {}.", UINT32_MAX));
  } else if (total > 0 && top.plugin("PriorityType") == "basic") {
    report.note(heaviest, "priority weights have no effect under priority/basic",
                "Set `PriorityType=priority/multifactor`, or delete them.");
  }
}

}  // namespace

extern const Rule priority_settings_rule{
    .name = "priority-settings",
    .summary = "Priority settings cannot work as written.",
    .explanation =
        "Usage must either decay or be reset. The age and fair-share factors need slurmdbd, and all weights "
        "need priority/multifactor. The weights together must fit 32 bits.",
    .bad = "PriorityDecayHalfLife=0\n",
    .good =
        "PriorityDecayHalfLife=0\n"
        "PriorityUsageResetPeriod=MONTHLY\n",
    .check = check_priority_settings,
};

}  // namespace confc::lint
