#pragma once

#include <iosfwd>

#include "cli/simulation/run.h"

// A record of each job, or in a sweep of each run. Times are seconds from the start of the workload.
namespace confc::cli {

// With the summaries.
void print_simulation_json(std::ostream& out, const SimulationReport& report);
void print_simulation_csv(std::ostream& out, const SimulationReport& report);

}  // namespace confc::cli
