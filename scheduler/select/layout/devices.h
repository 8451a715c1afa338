#pragma once

#include <vector>

#include "scheduler/select/layout/tasks.h"
#include "scheduler/state/allocation.h"

namespace confc::scheduling {

// Adds GRES to shares whose cores are settled. False when the nodes turn out to have too little.
bool pick_devices(const Prospect& prospect, const std::vector<Pick>& picks,
                  const std::vector<Portion>& portions, std::vector<NodeShare>& shares);

}  // namespace confc::scheduling
