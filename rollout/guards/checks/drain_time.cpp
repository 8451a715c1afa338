#include <fmt/format.h>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_drain_time(const FleetFacts& /*facts*/, const Plan& plan, Objections& objections) {
  const Seconds timeout = plan.intent.options.drain_timeout;
  if (!plan.last_end || plan.last_end->job.empty() ||
      plan.last_end->within.value_or(Seconds::max()) <= timeout)
    return;
  objections.warn(
      fmt::format("job {} may run for longer than the {} that --drain waits", plan.last_end->job,
                  in_words(timeout)),
      plan.last_end->within
          ? fmt::format(
                "The run would then give up and reopen everything. --drain-timeout {} is long enough.",
                (*plan.last_end->within + std::chrono::minutes{5}).count())
          : "The run would then give up and reopen everything. Give the job a time limit, or ask its owner "
            "to end it.");
}

}  // namespace

extern const Guard drain_time_guard{
    .name = "drain-time",
    .check = check_drain_time,
};

}  // namespace confc::rollout
