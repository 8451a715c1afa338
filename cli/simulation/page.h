#pragma once

#include <string>

#include "cli/simulation/run.h"

namespace confc::cli {

// One HTML page with no script, which loads nothing. Its size does not grow with the workload.
std::string simulation_page(const SimulationReport& report);

}  // namespace confc::cli
