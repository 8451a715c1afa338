#pragma once

#include <vector>

#include "rollout/plan/plan.h"

namespace confc::rollout {

// What each host is, which of its files must change, and which daemons it should run afterwards.
std::vector<HostPlan> plan_hosts(const FleetFacts& facts, const Intent& intent);

}  // namespace confc::rollout
