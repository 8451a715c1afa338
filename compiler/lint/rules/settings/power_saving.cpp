#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// The first SuspendTime of the cluster, a partition or a node that does not mean never.
const Setting* first_suspend_time(const Section& slurm) {
  const auto is_finite = [](const Setting* time) {
    return time != nullptr && !iequals(time->value, "NONE") && !iequals(time->value, "INFINITE") &&
           !time->value.starts_with('-');
  };
  if (const Setting* time = slurm.settings.find("SuspendTime"); is_finite(time)) return time;
  for (const Record& record : slurm.records) {
    if (const Setting* time = record.settings.find("SuspendTime"); is_finite(time)) return time;
  }
  return nullptr;
}

void check_power_pace(const Context& context, const TopLevel& top, Report& report) {
  const ReleaseSet accepting = ReleaseSet::before(Release::v24_05);
  for (const std::string_view rate : {"SuspendRate", "ResumeRate"}) {
    if (top.number(rate) <= 60000U) continue;
    report
        .warning(top.where(rate), fmt::format("`{}` is above 60000, which turns power saving off", rate),
                 "Write 0 for no limit.")
        .accepted_by(accepting);
  }
  if (top.number("SuspendRate") == 0U && top.number("ResumeRate") == 0U) return;
  for (const std::string_view interval : {"power_save_interval", "power_save_min_interval"}) {
    if (leading_integer(context.config.option("SlurmctldParameters", interval).value_or("")) <= 60) continue;
    report
        .warning(top.where("SlurmctldParameters", interval),
                 fmt::format("`{}` is above 60 seconds, which turns power saving off", interval),
                 "Write 60 or less.")
        .accepted_by(accepting);
  }
}

void check_power_saving(const Context& context, Report& report) {
  const TopLevel top(context);
  const Setting* time = first_suspend_time(context.config.slurm);
  if (context.release >= (time != nullptr ? Release::v24_05 : Release::v26_05))
    check_power_pace(context, top, report);
  if (time == nullptr) return;
  const bool lacks_suspend = top.lacks("SuspendProgram");
  const bool lacks_resume = top.lacks("ResumeProgram");
  if (!lacks_suspend && !lacks_resume) return;
  const std::string_view missing = !lacks_resume    ? "`SuspendProgram`"
                                   : !lacks_suspend ? "`ResumeProgram`"
                                                    : "`SuspendProgram` and `ResumeProgram`";
  report.warning(time->span(), fmt::format("power saving stays off without {}", missing),
                 fmt::format("Set {}, or delete `SuspendTime`.", missing));
}

}  // namespace

extern const Rule power_saving_rule{
    .name = "power-saving",
    .severity = Severity::warning,
    .summary = "Power saving is asked for, but Slurm turns it off.",
    .explanation =
        "A SuspendTime needs both SuspendProgram and ResumeProgram. From 24.05 the rates may not exceed "
        "60000 nodes a minute, nor the intervals 60 seconds.",
    .bad = "SuspendTime=300\n",
    .good =
        "SuspendTime=300\n"
        "SuspendProgram=/usr/local/sbin/suspend\n"
        "ResumeProgram=/usr/local/sbin/resume\n",
    .check = check_power_saving,
};

}  // namespace confc::lint
