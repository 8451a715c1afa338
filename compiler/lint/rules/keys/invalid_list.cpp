#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_licenses(const Context& context, Report& report, const Setting& setting) {
  for (const std::string_view item : split(setting.value, ",;")) {
    const std::size_t colon = item.find_first_of(context.release >= Release::v23_11 ? ":=" : ":");
    const std::string_view count = colon == std::string_view::npos ? "" : item.substr(colon + 1);
    const bool has_space = std::ranges::any_of(item.substr(0, colon), is_space);
    const bool is_count = leading_integer(count) >= 0 && leading_integer(count) <= INT32_MAX &&
                          count.find_first_not_of("0123456789", 1) == std::string_view::npos;
    if (!has_space && (count.empty() || is_count)) continue;
    report.error(item_span(context.config, setting, item), stops_slurmctld,
                 fmt::format("`{}` is not a licence", item.substr(0, 80)),
                 "Write `name` or `name:count`, without spaces.");
  }
}

void check_resource_limits(const Context& context, Report& report, const Setting& setting) {
  static constexpr std::array<std::string_view, 10> limits{"AS",      "CORE",   "CPU",   "DATA", "FSIZE",
                                                           "MEMLOCK", "NOFILE", "NPROC", "RSS",  "STACK"};
  const auto items = split(setting.value, ", \t");
  const auto is_valid = [&](std::string_view name) {
    if (name == "ALL" || name == "NONE") return name.size() == setting.value.size();
    return std::ranges::count(limits, name.substr(name.starts_with("RLIMIT_") ? 7 : 0)) > 0;
  };
  for (const std::string_view item : items) {
    if (is_valid(item)) continue;
    Finding& finding =
        report.error(item_span(context.config, setting, item), stops_both,
                     fmt::format("`{}` is not a resource limit", item.substr(0, 80)),
                     fmt::format("Write ALL or NONE alone, or some of {}.", either_of(limits)));
    if (const std::string upper = to_upper(item); is_valid(upper)) {
      finding.remedy = fmt::format("Write `{}`.", upper);
      finding.with_fix({"write " + upper, {replace_item(context.config, setting, item, upper)}, true});
    }
  }
}

void check_exit_codes(const Context& context, Report& report, const Setting& setting) {
  for (const std::string_view item : split(setting.value)) {
    const auto first = parse_decimal(item.substr(0, item.find('-')));
    const auto last = parse_decimal(item.substr(item.find('-') + 1));
    if (first && last && *first <= *last && *last <= 255) continue;
    report.warning(item_span(context.config, setting, item),
                   fmt::format("`{}` is not an exit code, so Slurm ignores it", item.substr(0, 80)),
                   "Write numbers and ranges up to 255, such as `1-9,18`.");
  }
}

void check_excluded_folders(const Context& context, Report& report, const Setting& setting) {
  if (iequals(setting.value, "none")) return;
  for (const std::string_view item : split(setting.value)) {
    if (item.starts_with('/')) continue;
    report.error(item_span(context.config, setting, item), stops_both,
                 fmt::format("`{}` is not an absolute path", item.substr(0, 80)),
                 "Begin each folder with `/`, or write `none`.");
  }
}

void check_invalid_list(const Context& context, Report& report) {
  const TopLevel top(context);
  if (const Setting* licenses = top.find("Licenses")) check_licenses(context, report, *licenses);
  const Setting* limits = top.find("PropagateResourceLimitsExcept");
  if (limits == nullptr) limits = top.find("PropagateResourceLimits");
  if (limits != nullptr) check_resource_limits(context, report, *limits);
  for (const std::string_view name : {"RequeueExit", "RequeueExitHold"}) {
    if (const Setting* codes = top.find(name)) check_exit_codes(context, report, *codes);
  }
  if (const Setting* folders = top.find("BcastExclude")) check_excluded_folders(context, report, *folders);
}

}  // namespace

extern const Rule invalid_list_rule{
    .name = "invalid-list",
    .stage = Stage::values,
    .summary = "An item of Licenses, a list of resource limits, exit codes or folders is malformed.",
    .explanation =
        "A licence is `name` or `name:count`. Resource limits are named in upper case, such as MEMLOCK. "
        "Exit codes are numbers and ranges up to 255. BcastExclude holds absolute paths, or `none`.",
    .bad = "Licenses=matlab:ten\n",
    .good = "Licenses=matlab:10\n",
    .check = check_invalid_list,
};

}  // namespace confc::lint
