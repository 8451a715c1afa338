#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Whether the change can reach some nodes before others, since the controller reads nothing new in it.
bool concerns_only_nodes(const FleetFacts& facts, const Plan& plan);

// Sets HostPlan::wave, for a plan whose method and kinds are settled. The controllers and the canaries are
// wave 0, and so is every host of a change that must reach all at once.
void assign_waves(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
