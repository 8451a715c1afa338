#include <fmt/format.h>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_slurmd_timeout(const FleetFacts& /*facts*/, const Plan& plan, Objections& objections) {
  const std::uint64_t timeout = plan.after.config->number("SlurmdTimeout");
  if (timeout == 0 || timeout >= 90 || plan.find<StopDaemons>() == nullptr) return;
  objections.warn(
      fmt::format(
          "SlurmdTimeout is only {} s, and a host that loses confc may need 60 s to start its daemons again",
          timeout),
      "Jobs on such a host could fail. Slurm's default is 300.");
}

}  // namespace

extern const Guard slurmd_timeout_guard{
    .name = "slurmd-timeout",
    .check = check_slurmd_timeout,
};

}  // namespace confc::rollout
