#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_octal(Report& report, const Setting& setting) {
  if (!setting.value.starts_with('0')) return;
  const auto read = parse_number(setting.value, setting.key->bits);
  const auto written = parse_decimal(setting.value);
  if (!read || !written || read == written) return;
  report.warning(setting.value_span,
                 fmt::format("`{}` is octal, so Slurm reads it as {}", setting.value, *read),
                 fmt::format("Write `{}` or `{}`.", *written, *read));
}

bool means_never(const Setting& setting, Release release) {
  const std::string_view value = setting.value;
  if (setting.name != "SuspendTime") return iequals(value, "INFINITE") || iequals(value, "UNLIMITED");
  const bool at_top = setting.key->scope == Scope::slurm;
  if (iequals(value, "NONE")) return at_top || release >= Release::v26_05;
  if (iequals(value, "UNLIMITED")) return !at_top && release == Release::v21_08;
  return value == "-1" || (iequals(value, "INFINITE") && release >= Release::v21_08);
}

void check_loose_number(const Context& context, Report& report, const Setting& setting) {
  if (means_never(setting, context.release)) return;
  const Key& key = *setting.key;
  const std::int64_t number = leading_integer(setting.value).value_or(0);
  const std::string remedy =
      fmt::format("Write a whole number of {}, or `{}`.", key.unit,
                  context.release == Release::v20_11 && key.name == "SuspendTime" ? "-1" : "INFINITE");
  const Release first_strict = key.scope == Scope::slurm ? Release::v23_02 : Release::v22_05;
  if (number < 0 || number > UINT32_MAX) {
    const std::string message =
        fmt::format("`{}` is out of range for `{}`", setting.value.substr(0, 80), key.name);
    if (key.name == "SuspendTime" && context.release >= first_strict) {
      report.error(setting.value_span, stops_both, message, remedy);
    } else {
      report.warning(setting.value_span, message, remedy);
    }
  } else if (!parse_decimal(setting.value)) {
    report.warning(
        setting.value_span,
        fmt::format("Slurm reads `{}={}` as {} {}", key.name, setting.value.substr(0, 80), number, key.unit),
        remedy);
  }
}

void check_misread_number(const Context& context, Report& report) {
  for_each_setting(context.config, [&](const Setting& setting) {
    if (setting.key->type == ValueType::number) check_octal(report, setting);
  });
  for_each_used_setting(context, [&](const Setting& setting) {
    if (setting.key->type == ValueType::text && !setting.key->unit.empty())
      check_loose_number(context, report, setting);
  });
}

}  // namespace

extern const Rule misread_number_rule{
    .name = "misread-number",
    .stage = Stage::values,
    .summary = "Slurm reads a number otherwise than it is written.",
    .explanation =
        "A leading zero makes a number octal, so `010` is 8. SuspendTime, and OverTimeLimit on a partition, "
        "end at the first character that is not a digit, so `10m` is 10 seconds and a word is 0.",
    .bad = "KillWait=030\n",
    .good = "KillWait=30\n",
    .check = check_misread_number,
};

}  // namespace confc::lint
