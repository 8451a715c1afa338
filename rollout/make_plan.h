#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Drafts the plan and lets the guards judge it. It reads and changes nothing.
Plan make_plan(const FleetFacts& facts, const Intent& intent);

}  // namespace confc::rollout
