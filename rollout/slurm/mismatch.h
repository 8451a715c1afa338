#pragma once

#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "rollout/slurm/state.h"

namespace confc::rollout {

// Where the controller reports something else than the files say, one line each, with equal ones folded:
// "partition batch: MaxTime is 1:00:00, not 2:00:00".
std::vector<std::string> live_mismatches(const Cluster& cluster, const SlurmState& live);

}  // namespace confc::rollout
