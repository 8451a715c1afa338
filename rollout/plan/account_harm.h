#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Adds the jobs that the change of accounts and reservations would end, hold or strand.
void find_account_harm(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
