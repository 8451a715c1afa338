#pragma once

#include "cli/simulation/run.h"

namespace confc::cli {

void print_simulation(const SimulationReport& report, Console& console);

// What a reader of the CSV must know beside it, on standard error.
void print_simulation_notes(const SimulationReport& report, Console& console);

}  // namespace confc::cli
