#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_backfill_limits(const Context& context, Report& report) {
  constexpr std::string_view key = "SchedulerParameters";
  const TopLevel top(context);
  const auto number = [&](std::string_view option) {
    return leading_integer(context.config.option(key, option).value_or("")).value_or(0);
  };
  const std::string_view scheduler = top.plugin("SchedulerType");
  if (scheduler == "builtin" && context.release >= Release::v22_05 && top.has(key, "bf_licenses")) {
    report.warning(top.where(key, "bf_licenses"), "`bf_licenses` is ignored under sched/builtin",
                   "Delete it, or use sched/backfill.");
  }
  if (scheduler != "backfill") return;
  const std::int64_t usual = context.release == Release::v20_11 ? 100 : 500;
  const std::int64_t tried = number("bf_max_job_test") > 0 ? number("bf_max_job_test") : usual;
  for (const std::string_view option :
       {"bf_max_job_part", "bf_max_job_user", "bf_max_job_user_part", "bf_max_job_assoc"}) {
    if (option == "bf_max_job_part" ? number(option) < tried : number(option) <= tried) continue;
    report.warning(top.where(key, fmt::format("{}=", option)),
                   fmt::format("`{}` is never reached, since only {} jobs are tried", option, tried),
                   "Lower it, or raise `bf_max_job_test`.");
  }
  if (number("bf_max_job_user") > 0 && number("bf_max_job_assoc") > 0) {
    report.warning(top.where(key, "bf_max_job_user="),
                   "`bf_max_job_user` is ignored, because `bf_max_job_assoc` is set", "Keep one of the two.");
  }
}

}  // namespace

extern const Rule backfill_limits_rule{
    .name = "backfill-limits",
    .severity = Severity::warning,
    .summary = "The limits of the backfill scheduler contradict each other.",
    .explanation =
        "A limit for each partition, user or association has no effect unless it is below "
        "`bf_max_job_test`, the number of jobs tried in all. Slurm uses only one of the limits by user and "
        "by association.",
    .bad = "SchedulerParameters=bf_max_job_part=1000\n",
    .good = "SchedulerParameters=bf_max_job_part=1000,bf_max_job_test=5000\n",
    .check = check_backfill_limits,
};

}  // namespace confc::lint
