#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "cli/simulation/run.h"

// The tables of a simulation, with a header row, for the terminal and for the page.
namespace confc::cli {

using TextTable = std::vector<std::vector<std::string>>;

// "45s", "12m30s", "3h05m", "2d04h"
std::string brief_duration(SimTime seconds);
std::string signed_duration(SimTime change);

// Below a heading. `more` is how many rows were left out.
void print_indented(std::ostream& out, const TextTable& rows, std::size_t more = 0);

std::string workload_sentence(const SimulationReport& report);
std::string comparison_sentence(const scheduling::WaitChange& total);

TextTable summary_table(const scheduling::Summary& summary);
// The jobs that never ran, by reason. Only the header when all did.
TextTable never_ran_table(const Workload& workload, const SimulatedRun& run);
// The greatest gains and losses, leaving out those for whom nothing changed.
TextTable change_table(const std::string& heading, const std::vector<scheduling::WaitChange>& changes);
// The jobs whose wait changed most, or without an old run those that waited longest.
TextTable notable_jobs_table(const SimulationReport& report);

TextTable sinfo_table(const SimulatedRun& run);
TextTable squeue_table(const Workload& workload, const SimulatedRun& run);

}  // namespace confc::cli
