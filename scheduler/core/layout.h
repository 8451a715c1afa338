#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/allocation.h"
#include "scheduler/core/picker.h"

namespace confc::core {

// Settles the cores, devices and memory on the chosen nodes. Empty when rounding up to whole cores or
// sockets leaves something short, in which case Slurm too lets the job wait.
std::optional<Allocation> lay_out(const Prospect& prospect, const Goal& goal, const std::vector<Pick>& picks);

}  // namespace confc::core
