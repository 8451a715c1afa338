#pragma once

#include <string>
#include <vector>

#include "cli/simulation/tables.h"

// The tables of who waits and why, of the calibration and of a sweep. Without rows, each has only its header.
namespace confc::cli {

using OwnerList = std::vector<scheduling::OwnerSummary> scheduling::Shares::*;

// Those that use most, under the last configuration, and beside it the old one of a comparison.
TextTable owners_table(const SimulationReport& report, const std::string& heading, OwnerList list);
// The limits that held jobs longest.
TextTable holds_table(const SimulatedRun& run);
// The largest of the groups, and then `total` unless it is null or says the same.
TextTable calibration_table(const std::string& heading, const std::vector<scheduling::WaitAgreement>& groups,
                            const scheduling::WaitAgreement* total = nullptr);
// A row for each run that has the partition, or for all jobs if its name is empty.
TextTable sweep_table(const SimulationReport& report, const std::string& partition);

}  // namespace confc::cli
