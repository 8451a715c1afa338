#pragma once

#include <vector>

#include "compiler/source/result.h"
#include "scheduler/admission/demand.h"

namespace confc::scheduling {

// Gathers --gres and the --gpus family by kind, and fills in the counts of `size` that they imply.
// It fails where they name an unknown resource or contradict the other counts.
Result<std::vector<GresNeed>> gres_needs_of(const SiteRules& site, const Resources& asked, Size& size);

// How many the job gets in all, given its size.
Count total_of(const GresNeed& need, Count nodes, Count sockets_per_node, Count tasks);

}  // namespace confc::scheduling
