#pragma once

#include <cstddef>

#include "scheduler/workload/workload.h"

// What an export of sacct needs once all of it is read. The workload has at least one job.
namespace confc {

// Exports of adjoining times both have the jobs that span the boundary. The last row counts.
std::size_t drop_repeated_jobs(Workload& workload);

// Sets the epoch, and returns it.
SimTime count_from_first_submission(Workload& workload);

// `sacct -S` has the older jobs that lived to see its window, but not those that they competed with. Where
// the gaps in the job numbers show that, they start when they really did and do not count. No job ended
// before the window, so it is taken to open at `first_end`.
void set_apart_older_jobs(Workload& workload, SimTime first_end);

}  // namespace confc
