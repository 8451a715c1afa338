#include <cstdint>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_short_timeout(const Context& context, Report& report) {
  const TopLevel top(context);
  const auto unkillable = top.number("UnkillableStepTimeout");
  const std::uint64_t needed = 5 * top.number("MessageTimeout").value_or(0);
  if (context.release >= Release::v24_05 && top.find("UnkillableStepTimeout") != nullptr && unkillable &&
      *unkillable < needed) {
    report
        .warning(
            top.where("UnkillableStepTimeout"),
            "`UnkillableStepTimeout` is below five times `MessageTimeout`, so healthy nodes may be drained",
            fmt::format("Raise it to {} or more.", needed))
        .accepted_by(ReleaseSet::before(Release::v24_05));
  }
  const std::uint64_t interval = top.number("HealthCheckInterval").value_or(0);
  const std::uint64_t timeout = top.number("HealthCheckTimeout").value_or(0);
  if (context.release >= Release::v26_05 && interval > 0 && timeout >= interval) {
    report
        .warning(
            top.where("HealthCheckInterval"),
            fmt::format("a health check may run for {} seconds, but one begins every {}", timeout, interval),
            "Set `HealthCheckTimeout` below `HealthCheckInterval`.")
        .accepted_by(ReleaseSet::before(Release::v26_05));
  }
}

}  // namespace

extern const Rule short_timeout_rule{
    .name = "short-timeout",
    .severity = Severity::warning,
    .summary = "A timeout does not fit another one.",
    .explanation =
        "From 24.05 UnkillableStepTimeout must be at least five times MessageTimeout, or healthy nodes are "
        "drained with \"Kill task failed\". From 26.05 a health check must end before the next begins.",
    .bad =
        "MessageTimeout=30\n"
        "UnkillableStepTimeout=60\n",
    .good =
        "MessageTimeout=30\n"
        "UnkillableStepTimeout=180\n",
    .check = check_short_timeout,
};

}  // namespace confc::lint
