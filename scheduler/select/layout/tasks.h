#pragma once

#include <optional>
#include <vector>

#include "scheduler/select/nodes/picker.h"

namespace confc::scheduling {

// One node's part of a job.
struct Portion {
  Count tasks = 0;
  Count cpus = 0;
};

// Deals the job's tasks out to its nodes. Empty when they do not all fit.
// Where MinNodes brought more nodes than tasks, the last nodes get no portion.
std::optional<std::vector<Portion>> deal_tasks(const Prospect& prospect, const Goal& goal,
                                               const std::vector<Pick>& picks);

}  // namespace confc::scheduling
