#include <fmt/format.h>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_controller_down(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (facts.slurm) return;
  std::string message = fmt::format("no controller answers on {}, so the queue and the nodes are unknown: {}",
                                    facts.site.head, facts.site.silence);
  // That is what an unfinished run may have left, and what this one is there to mend.
  if (plan.mends) return objections.warn(std::move(message));
  objections.refuse(
      std::move(message),
      "Start slurmctld, or name the folder of Slurm's commands with --slurm-path. For hosts without "
      "Slurm there is --no-health-check.");
}

}  // namespace

extern const Guard controller_down_guard{
    .name = "controller-down",
    .override_flag = "--allow-controller-down",
    .override_help = "Go ahead although no controller answers, and start one",
    .asks_slurm = true,
    .check = check_controller_down,
};

}  // namespace confc::rollout
