#pragma once

#include <set>
#include <string>

#include "rollout/plan/plan.h"

namespace confc::rollout {

// What --drain closes while it waits for the jobs at risk to end.
Hold plan_drain(const Hazards& hazards, const Snapshot& live);

// What stays closed from the last look at the queue until the daemons are back. `stopped` names the nodes
// whose slurmd will be stopped.
Hold plan_hold(const Plan& plan, const Snapshot& live, const std::set<std::string>& stopped);

// Fills in both endings of a plan whose holds are settled.
void plan_endings(const Facts& facts, Plan& plan);

}  // namespace confc::rollout
