#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/input.h"
#include "scheduler/simulate/alteration.h"
#include "scheduler/simulate/calibration.h"
#include "scheduler/simulate/fitting.h"
#include "scheduler/simulate/shares.h"
#include "scheduler/simulate/sweep.h"
#include "scheduler/workload/reader.h"

namespace confc::cli {

// One configuration, simulated.
struct SimulatedRun {
  std::string path;  // that of the snapshot, for its own configuration
  bool is_snapshots_own = false;
  Input input;
  scheduling::Alterations alterations;    // by --set
  scheduling::SimulationOutcome outcome;  // in a sweep, without its jobs
  std::vector<JobIndex> part_records;     // as in a Trial
  scheduling::Adjustments adjustments;
  scheduling::Summary summary;
  scheduling::Shares shares;

  // "slurm.conf with PriorityWeightAge=100"
  std::string title() const;
};

struct SimulationReport {
  std::string jobs_path;  // this or the next may be empty
  std::string snapshot_path;
  ReadWorkload jobs;
  scheduling::StartingState start;
  std::vector<SimulatedRun> runs;  // the present configuration first, and then those that are tried
  std::optional<SimTime> at;
  std::optional<scheduling::WaitComparison> comparison;  // of two runs
  std::optional<scheduling::Calibration> calibration;
  std::vector<std::string> altered_partitions;
  std::optional<scheduling::WaitGoal> goal;
  std::vector<std::string> input_warnings;

  const Workload& workload() const { return jobs.workload; }
  const SimulatedRun& latest() const { return runs.back(); }
  bool is_sweep() const { return runs.size() > 2; }
  bool meets_goal(const SimulatedRun& run) const {
    return goal && meets(*goal, runs[0].summary, run.summary);
  }
  // What was not modelled or not read, each as a sentence.
  std::vector<std::string> warnings() const;
};

// Reads the configurations and the workload, and simulates the configurations in parallel.
Result<SimulationReport> run_simulations(const Arguments& arguments, Console& console);

}  // namespace confc::cli
