#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "rollout/plan/plan.h"

// What Slurm is told so that no job gets in harm's way, and how that is taken back.
namespace confc::rollout {

struct Holds {
  std::optional<Drain> drain;
  std::optional<Hold> before_stop;
  std::optional<Hold> after_start;       // of what an undoing would remove
  std::set<std::string> before_undoing;  // partitions
  ReleaseHolds on_new_files;
  ReleaseHolds on_old_files;
};

// For a plan whose method and hazards are settled.
Holds plan_holds(const FleetFacts& facts, const Plan& plan);

}  // namespace confc::rollout
