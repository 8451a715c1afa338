#pragma once

#include <vector>

#include "scheduler/explain/wait.h"

namespace confc::scheduling {

// Fills in the report's priorities and the jobs ahead. `jobs` has the snapshot's job for each of the engine's
// records.
void find_jobs_ahead(QueueEngine& engine, const std::vector<const AdoptedJob*>& jobs, JobIndex record,
                     WaitReport& report);

// The CPU seconds that the jobs ahead of it in its own partitions ask for.
double work_ahead(QueueEngine& engine, JobIndex record);

}  // namespace confc::scheduling
