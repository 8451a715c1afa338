#pragma once

#include <string>
#include <vector>

#include "cli/simulation/run.h"

// A simulation in words, for the terminal and for the page. Each is empty when there is nothing to say.
namespace confc::cli {

// Where the jobs come from, and which of them count.
std::string workload_sentence(const SimulationReport& report, const SimulatedRun& run);
// Of one run, of two, or of a sweep.
std::string result_sentence(const SimulationReport& report);
std::string comparison_sentence(const scheduling::WaitChange& total);
std::string adjustment_sentence(const scheduling::Adjustments& adjustments);
std::string calibration_sentence(const scheduling::Calibration& calibration);
std::string trust_sentence(const scheduling::Calibration& calibration);

// The partitions whose waits a sweep is about, with an empty name for all jobs.
std::vector<std::string> swept_partitions(const SimulationReport& report);
// The keys that have several values in a sweep, or one run's values for them.
std::string swept_keys(const SimulationReport& report);
std::string swept_values(const SimulationReport& report, const SimulatedRun& run);

}  // namespace confc::cli
