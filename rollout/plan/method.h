#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Decides how the files take effect: the plan's method, and for each daemon a restart, a reload or neither.
// The plan's hosts and changes must be settled.
void choose_method(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
