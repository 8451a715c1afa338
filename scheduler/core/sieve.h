#pragma once

#include <string>
#include <vector>

#include "scheduler/core/demand.h"
#include "scheduler/core/occupancy.h"

// Puts a partition's nodes through a job's constraints one by one, and says which each removed.
namespace confc::core {

// For a job that does not fit even when no other runs.
std::vector<std::string> sift_hardware(const Site& site, const Occupancy& occupancy, const Demand& demand);
// For one that does not fit now.
std::vector<std::string> sift_load(const Site& site, const Occupancy& occupancy, const Demand& demand);

}  // namespace confc::core
