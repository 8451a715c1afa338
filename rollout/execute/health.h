#pragma once

#include <set>
#include <string>
#include <vector>

#include "rollout/terms.h"

// Judges what Slurm reports after a change.
namespace confc::rollout {

enum class NodeHealth {
  well,
  awaited,   // it has not registered yet
  rejected,  // it registered with less than the files promise
  healable,  // it is sound again, but still out of use for what a failed change did to it
};

// `live` may be null. With `heals`, a rejection may be the failed change's, and is waited out.
NodeHealth health_of(const LiveNode* live, bool heals);

// The jobs that ran `before` and have since been ended by Slurm, each in words. `forgetful` says that
// enough time has passed for a job to end and be forgotten.
std::vector<std::string> lost_jobs(const Snapshot& before, const Snapshot& after,
                                   const std::set<std::string>& forfeited, bool forgetful);

}  // namespace confc::rollout
