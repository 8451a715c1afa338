#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "cli/simulation/durations.h"
#include "cli/simulation/run.h"

// The tables of a simulation, with a header row, for the terminal and for the page.
namespace confc::cli {

using TextTable = std::vector<std::vector<std::string>>;

// Each is "-" for none.
std::string wait_cell(std::optional<double> wait);
std::string share_cell(std::optional<double> share);

// Below a heading. `more` is how many rows were left out.
void print_indented(std::ostream& out, const TextTable& rows, std::size_t more = 0);

TextTable summary_table(const scheduling::Summary& summary);
// The jobs that never ran, by reason. Only the header when all did.
TextTable never_ran_table(const SimulationReport& report, const SimulatedRun& run);
// The greatest gains and losses, leaving out those for whom nothing changed.
TextTable change_table(const std::string& heading, const std::vector<scheduling::WaitChange>& changes);
// The jobs whose wait changed most, or without an old run those that waited longest.
TextTable notable_jobs_table(const SimulationReport& report);

TextTable sinfo_table(const SimulatedRun& run);
TextTable squeue_table(const Workload& workload, const SimulatedRun& run);

}  // namespace confc::cli
