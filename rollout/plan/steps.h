#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Orders the work of a plan whose hosts, method and hazards are settled: its steps, their undoing, the holds
// and both endings.
void plan_steps(const Facts& facts, Plan& plan);

}  // namespace confc::rollout
