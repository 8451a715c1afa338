#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "live/snapshot.h"
#include "scheduler/simulate/forecast.h"

// New jobs for a queue that began from a snapshot.
namespace confc::scheduling {

SubmissionId next_submission(const QueueEngine& engine);

// Gives a new job's dependencies the engine's numbers. A number is that of the snapshot's job, or where it
// has none that of an earlier new job, which count from 1. `first_new` is the engine's number for the first
// of those.
void renumber_dependencies(JobRequest& request, const live::Snapshot& snapshot,
                           std::span<const AdoptedJob> adopted, SubmissionId first_new);

// When each would start, were all submitted at the time of the snapshot. Their dependencies are renumbered
// already. An empty request stands for a job that never reached slurmctld.
std::vector<StartEstimate> forecast_new_jobs(const Cluster& cluster, const live::Snapshot& snapshot,
                                             Ranking ranking,
                                             std::span<const std::optional<JobRequest>> requests);

}  // namespace confc::scheduling
