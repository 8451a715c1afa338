#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Gives slurmdbd's hosts their files in a plan that has its method, and adds the changes.
void plan_slurmdbd(const FleetFacts& facts, Plan& plan);

// Stops slurmdbd after the controllers, which can then still hand it their records, and starts it before
// them.
void add_slurmdbd_steps(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
