#pragma once

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Sets HostPlan::kind. Hosts are of one kind when a change that works on one should work on all: they have
// the same role, hardware and slurmd, and the change edits the same keys of their nodes.
void assign_kinds(const FleetFacts& facts, Plan& plan);

}  // namespace confc::rollout
