#pragma once

#include <map>
#include <memory>
#include <string>

#include "rollout/plan/plan.h"

namespace confc::rollout {

// How the cluster should look when a rollout has ended on one side of the change.
struct TargetState {
  std::shared_ptr<const HealthyState> health;
  std::map<std::string, std::string> served_sums;  // by file
  AwaitController controller;
};

// For a plan whose method is settled.
TargetState target_on_new_files(const FleetFacts& facts, const Plan& plan);
TargetState target_on_old_files(const FleetFacts& facts, const Plan& plan);

}  // namespace confc::rollout
