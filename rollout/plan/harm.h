#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Fills in the hazards, both ways, and the jobs at risk or stranded. The plan's hosts, drift, changes and
// method must be settled.
void find_harm(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
