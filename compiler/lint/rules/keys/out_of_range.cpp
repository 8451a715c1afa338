#include <cstdint>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/describe.h"

namespace confc::lint {
namespace {

void check_out_of_range(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    const Key& key = *setting.key;
    if (key.min == 0 && key.max == unlimited) return;
    const bool is_time = key.type == ValueType::time;
    auto number = is_time ? parse_minutes(setting.value) : parse_number(setting.value, key.bits);
    if (is_time && number == unlimited) number = 0;  // Slurm holds it as -1, which is below every bound
    if (!number || (*number >= key.min && *number <= key.max)) return;
    const bool too_low = *number < key.min;
    Finding& finding =
        refuse_or_warn(context, report, key, setting.value_span,
                       fmt::format("`{}={}` is {} {}", key.name, setting.value, too_low ? "below" : "above",
                                   too_low ? key.min : key.max),
                       is_time ? "Write a finite time of at least a minute."
                               : fmt::format("Write {}.", describe_value(key, context.release)));
    // Releases that accept a MaxNodeCount above 2^31 then abort, when they allocate the node table.
    if (key.name == "MaxNodeCount" && *number > INT32_MAX && finding.severity != Severity::error)
      make_error(finding, stops_slurmctld);
  });
}

}  // namespace

extern const Rule out_of_range_rule{
    .name = "out-of-range",
    .stage = Stage::values,
    .summary = "A number is too small or too large for its key.",
    .explanation =
        "Some bounds are fatal. Beyond others Slurm starts, mostly with a complaint, and may use another "
        "value. `confc explain KEY` gives the range.",
    .bad = "MaxJobCount=0\n",
    .good = "MaxJobCount=50000\n",
    .check = check_out_of_range,
};

}  // namespace confc::lint
