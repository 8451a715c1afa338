#include <algorithm>

#include <fmt/format.h>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_strategy(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (plan.intent.options.fleet.strategy != "reconfigure" || plan.method != Method::stop_start) return;
  // Mending an unfinished run takes what it takes.
  if (plan.mends) return;
  const auto dear = std::ranges::find_if(
      plan.changes, [](const diff::Change& change) { return change.needs >= diff::Needs::restart; });
  std::string why = facts.slurm ? "what the controller runs is unknown" : "scontrol cannot be used";
  if (dear != plan.changes.end()) {
    why = fmt::format("on Slurm {}, {} needs a restart. {}", to_string(plan.after.release()),
                      diff::describe(*dear), dear->why);
  }
  objections.refuse("a reconfigure will not do: " + why, "Pass --strategy stop-start or --strategy auto.");
}

}  // namespace

extern const Guard strategy_guard{
    .name = "strategy",
    .check = check_strategy,
};

}  // namespace confc::rollout
