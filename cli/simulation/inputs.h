#pragma once

#include "cli/simulation/run.h"
#include "live/snapshot.h"

// Each fills in its part of a report from the command line.
namespace confc::cli {

// CONFIG, --against, --set and --goal. The snapshot may be null.
Result<void> read_configurations(SimulationReport& report, const Arguments& arguments,
                                 const live::Snapshot* snapshot);

// --jobs, --events and --warm-up, once the configurations are read.
Result<void> read_workload(SimulationReport& report, const Arguments& arguments, Console& console);

}  // namespace confc::cli
