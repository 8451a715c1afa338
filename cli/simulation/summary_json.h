#pragma once

#include "cli/render/json.h"
#include "cli/simulation/run.h"

namespace confc::cli {

Json partition_json(const scheduling::PartitionSummary& summary);
Json run_json(const SimulationReport& report, const SimulatedRun& run);
// All that follows the records of the jobs, or the runs of a sweep.
Json report_json(const SimulationReport& report);

}  // namespace confc::cli
