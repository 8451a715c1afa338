#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_invalid_purge_time(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    if (setting.key->scope != Scope::slurmdbd || !setting.name.starts_with("Purge") ||
        !setting.name.ends_with("After"))
      return;
    const std::string_view value = setting.value;
    const std::size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
    const std::string_view unit = value.substr(digits);
    if (digits > 0 &&
        (istarts_with("months", unit) || istarts_with("days", unit) || istarts_with("hours", unit)))
      return;
    report.error(setting.value_span, stops_slurmdbd,
                 fmt::format("`{}` is not a valid value for `{}`", value.substr(0, 80), setting.name),
                 "Write a number of months, days or hours, such as `12months`.");
  });
}

}  // namespace

extern const Rule invalid_purge_time_rule{
    .name = "invalid-purge-time",
    .stage = Stage::values,
    .summary = "A Purge setting of slurmdbd.conf is not a number of months, days or hours.",
    .explanation =
        "The value is a whole number, followed by `months`, `days`, `hours` or the start of one of them. "
        "Without a unit it is months.",
    .bad =
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "StorageType=accounting_storage/mysql\n"
        "PurgeJobAfter=1year\n",
    .good =
        "--- slurmdbd.conf\n"
        "DbdHost=db1\n"
        "StorageType=accounting_storage/mysql\n"
        "PurgeJobAfter=12months\n",
    .check = check_invalid_purge_time,
};

}  // namespace confc::lint
