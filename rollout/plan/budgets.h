#pragma once

#include <vector>

#include "rollout/observe/facts.h"
#include "rollout/plan/hazards.h"

namespace confc::rollout {

// The running jobs that slurmctld would end before their time under the new GrpTRESMins, GrpWall and
// MaxTRESMins, and not as early under the old. A job without a time limit is taken to want another day.
std::vector<JobRisk> jobs_over_budget(const FleetFacts& facts);

}  // namespace confc::rollout
