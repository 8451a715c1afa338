#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/settings.h"
#include "compiler/model/edits.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// The minutes that a value such as 2d or 12hours stands for.
std::optional<std::uint64_t> meant_minutes(std::string_view value) {
  const std::size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
  const auto number = parse_decimal(value.substr(0, digits));
  if (!number || digits > 5 || digits == value.size()) return std::nullopt;
  const std::string_view unit = value.substr(digits);
  if (istarts_with("minutes", unit)) return number;
  if (istarts_with("hours", unit)) return *number * 60;
  if (istarts_with("days", unit)) return *number * 60 * 24;
  if (istarts_with("weeks", unit)) return *number * 60 * 24 * 7;
  return std::nullopt;
}

void check_invalid_time(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    const Key& key = *setting.key;
    if (key.type != ValueType::time || parse_seconds(setting.value)) return;
    std::string remedy = fmt::format("Write {}, or UNLIMITED.", describe_value(key, context.release));
    const auto minutes = meant_minutes(setting.value);
    const std::string meant = minutes ? format_minutes(*minutes) : "";
    if (minutes) remedy = fmt::format("Write `{}`.", meant);
    const std::string message =
        fmt::format("`{}` is not a valid value for `{}`", setting.value.substr(0, 80), key.name);
    Finding& finding = key.scope == Scope::partition
                           ? refuse_malformed(context, report, setting, remedy)
                           : refuse_or_warn(context, report, key, setting.value_span, message, remedy);
    if (minutes) finding.with_fix({"write " + meant, {replace_value(setting, meant)}, true});
  });
}

}  // namespace

extern const Rule invalid_time_rule{
    .name = "invalid-time",
    .stage = Stage::values,
    .summary = "A value is not a time in one of Slurm's forms.",
    .explanation =
        "A time is `minutes`, `minutes:seconds`, `hours:minutes:seconds`, `days-hours`, "
        "`days-hours:minutes`, `days-hours:minutes:seconds` or UNLIMITED. It has no units such as `h` or "
        "`d`.",
    .bad =
        "NodeName=n1\n"
        "PartitionName=batch Nodes=n1 MaxTime=2d\n",
    .good =
        "NodeName=n1\n"
        "PartitionName=batch Nodes=n1 MaxTime=2-00:00:00\n",
    .check = check_invalid_time,
};

}  // namespace confc::lint
