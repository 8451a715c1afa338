#pragma once

#include <optional>
#include <vector>

#include "scheduler/select/nodes/picker.h"
#include "scheduler/state/allocation.h"

namespace confc::scheduling {

// The first layer of the partition in which none of the cores is taken.
std::uint32_t first_free_layer(const Occupancy& occupancy, const Allocation& allocation);

// Settles the cores, devices and memory on the chosen nodes. Empty when rounding up to whole cores or
// sockets leaves something short, in which case Slurm too lets the job wait.
std::optional<Allocation> lay_out(const Prospect& prospect, const Goal& goal, const std::vector<Pick>& picks);

}  // namespace confc::scheduling
