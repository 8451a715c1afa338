#pragma once

#include "live/snapshot.h"
#include "scheduler/queue/from_snapshot.h"
#include "scheduler/simulate/simulate.h"

// A simulation that begins with a snapshot's jobs. Time 0 is when it was taken, and waits count from then.
namespace confc::scheduling {

// The workload, followed by the snapshot's running and pending jobs, with a job for each task of an array.
Workload with_snapshot_jobs(Workload workload, const live::Snapshot& snapshot, Release release);

// `workload` has only the jobs that are still to come. The outcome's are those of with_snapshot_jobs.
SimulationOutcome simulate_from(const Cluster& cluster, const live::Snapshot& snapshot, Ranking ranking,
                                const Workload& workload, SimulationOptions options);

}  // namespace confc::scheduling
