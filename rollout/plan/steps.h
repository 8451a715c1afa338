#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Orders the work of a plan whose hosts, method and hazards are settled into its waves.
void plan_waves(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
