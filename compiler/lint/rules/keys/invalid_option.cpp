#include <algorithm>
#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/choice.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_option_bounds(const Context& context, Report& report, const Setting& setting,
                         std::string_view word) {
  const Choice* choice = find_choice(*setting.key, word);
  if (choice == nullptr || !choice->min || !choice->releases.contains(context.release)) return;
  const std::string_view argument = word.substr(std::min(choice->name.size(), word.size()));
  const auto number = leading_integer(argument);
  const bool is_whole = number && argument.find_first_not_of("0123456789", 1) == std::string_view::npos;
  // -1 turns a scheduler off, and 0 is no interval.
  const bool is_gap = choice->name == "bf_interval=" && number == 0;
  if (is_whole && !is_gap && number >= choice->min && *number <= choice->max.value_or(INT64_MAX)) return;
  const std::int64_t least = is_gap ? 1 : *choice->min;
  report.warning(
      item_span(context.config, setting, word),
      fmt::format("`{}` is not valid in `{}`", word.substr(0, 80), setting.key->name),
      choice->max
          ? fmt::format("Write `{}` and a whole number from {} to {}.", choice->name, least, *choice->max)
          : fmt::format("Write `{}` and a whole number of at least {}.", choice->name, least));
}

void check_fatal_scheduler_options(const Context& context, Report& report) {
  constexpr std::string_view key = "SchedulerParameters";
  const TopLevel top(context);
  const auto check_size = [&](std::string_view option, std::int64_t megabytes, Release since) {
    const auto size = leading_integer(context.config.option(key, option).value_or(""));
    if (context.release < since || size <= megabytes << 20U || size > INT32_MAX) return;
    report.error(top.where(key, option), stops_both, fmt::format("`{}` is above {} MiB", option, megabytes),
                 fmt::format("Write at most {}.", megabytes << 20U));
  };
  check_size("max_script_size", 512, Release::v21_08);
  check_size("max_submit_line_size", 2, Release::v23_11);
  if (top.plugin("SchedulerType") == "backfill" && top.mentions(key, "max_job_bf=") &&
      !top.mentions(key, "bf_max_job_test=")) {
    const Span span = top.where(key, "max_job_bf=");
    const Span name{span.file, span.begin, span.begin + 10};
    report
        .error(span, stops_slurmctld, "the option `max_job_bf` has been renamed", "Write `bf_max_job_test`.")
        .with_fix({"write bf_max_job_test",
                   {{name, "bf_max_job_test"}},
                   iequals(context.config.text(name), "max_job_bf")});
  }
  const auto priority = context.config.option(key, "bf_hetjob_prio");
  if (priority && !istarts_with(*priority, "min") && !istarts_with(*priority, "max") &&
      !istarts_with(*priority, "avg")) {
    report.warning(top.where(key, "bf_hetjob_prio"), "`bf_hetjob_prio` has an unknown value",
                   "Write min, avg or max.");
  }
}

void check_fatal_controller_options(const Context& context, Report& report) {
  constexpr std::string_view key = "SlurmctldParameters";
  const TopLevel top(context);
  const auto action = context.config.option(key, "max_dbd_msg_action");
  if (action && top.plugin("AccountingStorageType") == "slurmdbd" && !iequals(*action, "discard") &&
      !iequals(*action, "exit")) {
    report.error(top.where(key, "max_dbd_msg_action"), stops_slurmctld,
                 "`max_dbd_msg_action` has an unknown value", "Write `discard` or `exit`.");
  }
  if (context.release < Release::v25_11 || !top.mentions(key, "rl_enable")) return;
  for (const std::string_view option :
       {"rl_table_size", "rl_bucket_size", "rl_refill_rate", "rl_refill_period"}) {
    const auto value = context.config.option(key, option);
    if (!value || value->empty() || parse_number(*value, 32).value_or(0) > 0) continue;
    report
        .error(top.where(key, option), stops_slurmctld, fmt::format("`{}` is not a positive number", option),
               "Write a whole number of at least 1.")
        .accepted_by(ReleaseSet::before(Release::v25_11));
  }
}

void check_connection_options(const Context& context, std::string_view key, Stops stops, Report& report) {
  const std::int64_t threads =
      leading_integer(context.config.option(key, "conmgr_threads").value_or("")).value_or(0);
  if (context.release == Release::v24_11 && (threads == 1 || threads > 1024)) {
    report.error(TopLevel(context).where(key, "conmgr_threads"), stops, "`conmgr_threads` is out of range",
                 "Write a whole number from 2 to 1024.");
  }
  constexpr std::string_view option = "conmgr_max_connections";
  const auto limit = context.config.option(key, option);
  if (context.release < Release::v24_11 || !limit || limit->empty() ||
      leading_integer(*limit).value_or(0) != 0)
    return;
  report.error(TopLevel(context).where(key, option), stops, fmt::format("`{}` allows no connection", option),
               "Write a whole number of at least 1.");
}

void check_invalid_option(const Context& context, Report& report) {
  for_each_used_setting(context, [&](const Setting& setting) {
    if (setting.key->type != ValueType::options) return;
    for (const std::string_view word : split(setting.value))
      check_option_bounds(context, report, setting, word);
  });
  check_fatal_scheduler_options(context, report);
  check_fatal_controller_options(context, report);
  check_connection_options(context, "SlurmctldParameters", stops_slurmctld, report);
  check_connection_options(context, "SlurmdParameters", stops_slurmd, report);
}

}  // namespace

extern const Rule invalid_option_rule{
    .name = "invalid-option",
    .stage = Stage::values,
    .summary = "The number after an option such as `bf_interval=` is missing or out of range.",
    .explanation = "For most options Slurm logs an error and uses the default. A few values are fatal.",
    .bad = "SchedulerParameters=bf_window=50000\n",
    .good = "SchedulerParameters=bf_window=43200\n",
    .check = check_invalid_option,
};

}  // namespace confc::lint
