#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/input.h"
#include "scheduler/simulate/summary.h"
#include "scheduler/workload/reader.h"

namespace confc::cli {

// One configuration, simulated.
struct SimulatedRun {
  std::string path;  // that of the snapshot, for its own configuration
  bool is_snapshots_own = false;
  Input input;
  scheduling::SimulationOutcome outcome;
  scheduling::Summary summary;
};

struct SimulationReport {
  std::string jobs_path;  // this or the next may be empty
  std::string snapshot_path;
  ReadWorkload jobs;
  std::vector<SimulatedRun> runs;  // the old configuration first, when there are two
  std::optional<SimTime> at;
  std::optional<scheduling::WaitComparison> comparison;

  const Workload& workload() const { return jobs.workload; }
  const SimulatedRun& latest() const { return runs.back(); }
  // What was not modelled or not read, each as a sentence.
  std::vector<std::string> warnings() const;
};

// Reads the configurations and the workload, and simulates the configurations in parallel.
Result<SimulationReport> run_simulations(const Arguments& arguments, Console& console);

}  // namespace confc::cli
