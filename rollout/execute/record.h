#pragma once

#include <string>
#include <vector>

#include "rollout/execute/executor.h"

// What a run writes into the journal.
namespace confc::rollout {

// The entry that stands while the run is under way, and for good if confc dies.
Run open_run(const Plan& plan, const Operator& who);
Run close_run(Run run, const Plan& plan, const Outcome& outcome, Milliseconds time);

// The entry of a run that waits for a drain, and lets others go first.
Run while_waiting(Run run, const Plan& plan);

Op record_run(const Run& run);
Op record_files(const Plan& plan, const std::string& id);

}  // namespace confc::rollout
