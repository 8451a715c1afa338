#pragma once

#include <optional>
#include <vector>

#include "rollout/plan/plan.h"

// Where and how a task is launched to prove that jobs still run.
namespace confc::rollout {

// One for each wave, with the kinds that have changed nodes in it. None where nothing can be launched.
std::vector<Prove> plan_proofs(const FleetFacts& facts, const Plan& plan);

// The same on the old files, for the kinds that may have to be proven without a job of its own. A launch
// of that sort is no everyday one, and fails at some sites whatever the files.
std::optional<Prove> plan_control(const FleetFacts& facts, const std::vector<Prove>& proofs);

}  // namespace confc::rollout
