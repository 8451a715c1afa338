#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/picker.h"

namespace confc::core {

using Choice = std::optional<std::vector<Pick>>;

// The nodes of `pool` that Slurm's strategy for this job settles on, in ascending order.
Choice choose_nodes(const Prospect& prospect, Goal goal, const Bits& pool);

}  // namespace confc::core
