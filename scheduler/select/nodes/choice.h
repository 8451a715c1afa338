#pragma once

#include <vector>

#include "compiler/source/result.h"
#include "scheduler/select/nodes/picker.h"

namespace confc::scheduling {

using NodeChoice = tl::expected<std::vector<Pick>, Obstacle>;

// The nodes of `pool` that Slurm's strategy for this job settles on, in ascending order.
NodeChoice choose_nodes(const Prospect& prospect, Goal goal, const Bits& pool);

// As many as the goal allows, if each gets a task.
Count most_nodes_for(const Policy& policy, const Demand& demand, const Goal& goal);

}  // namespace confc::scheduling
