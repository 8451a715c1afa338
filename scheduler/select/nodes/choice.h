#pragma once

#include <optional>
#include <vector>

#include "scheduler/select/nodes/picker.h"

namespace confc::scheduling {

using NodeChoice = std::optional<std::vector<Pick>>;

// The nodes of `pool` that Slurm's strategy for this job settles on, in ascending order.
NodeChoice choose_nodes(const Prospect& prospect, Goal goal, const Bits& pool);

}  // namespace confc::scheduling
