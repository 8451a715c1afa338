#pragma once

#include <string>
#include <vector>

#include "scheduler/admission/demand.h"
#include "scheduler/state/occupancy.h"

// Puts a partition's nodes through a job's constraints one by one, and says which each removed.
namespace confc::scheduling {

// For a job that does not fit even when no other runs.
std::vector<std::string> sift_hardware(const SiteRules& site, const Occupancy& occupancy,
                                       const Demand& demand);
// For one that does not fit now.
std::vector<std::string> sift_load(const SiteRules& site, const Occupancy& occupancy, const Demand& demand);

}  // namespace confc::scheduling
