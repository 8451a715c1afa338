#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/model/edits.h"
#include "compiler/schema/describe.h"
#include "compiler/schema/written_time.h"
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

void report_overflow(const Context& context, const Setting& setting, Report& report) {
  const Key& key = *setting.key;
  const std::string remedy = "Write UNLIMITED, or a time from 0 to 24855 days.";
  const std::string message =
      fmt::format("`{}={}` is beyond the times that Slurm can hold", key.name, setting.value);
  if (const auto minutes = parse_minutes(setting.value)) {
    report.warning(setting.value_span,
                   fmt::format("{}, and is read as {}", message, format_minutes(*minutes)), remedy);
  } else if (key.name == "PreemptExemptTime") {  // Slurm holds this one without a sign
    report.warning(setting.value_span, message + ", and is read as more than 68 years", remedy);
  } else if (key.scope == Scope::partition) {
    refuse_malformed(context, report, setting, remedy);
  } else {
    refuse_or_warn(context, report, key, setting.value_span, message, remedy);
  }
}

void check_invalid_time(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    const Key& key = *setting.key;
    if (key.type != ValueType::time) return;
    const auto written = written_seconds(setting.value);
    if (written && (*written < 0 || *written > INT32_MAX)) return report_overflow(context, setting, report);
    if (parse_seconds(setting.value)) return;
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
        "`d`. Slurm counts the seconds in 32 bits, so beyond 24855 days it refuses a time or reads a shorter "
        "one.",
    .bad =
        "NodeName=n1\n"
        "PartitionName=batch Nodes=n1 MaxTime=2d\n",
    .good =
        "NodeName=n1\n"
        "PartitionName=batch Nodes=n1 MaxTime=2-00:00:00\n",
    .check = check_invalid_time,
};

}  // namespace confc::lint
