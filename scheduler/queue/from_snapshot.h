#pragma once

#include <optional>
#include <string>
#include <vector>

#include "live/snapshot.h"
#include "scheduler/queue/job_table.h"

namespace confc::scheduling {

class QueueEngine;

struct AdoptedJob {
  const live::LiveJob* job = nullptr;
  std::optional<SubmissionId> submission;  // empty when it runs nowhere that the configuration has
  std::string doubt;                       // where the engine has it otherwise than Slurm does; else empty
};

// Gives a new engine the snapshot's node states and its running and pending jobs, and schedules once. Time 0
// is when the snapshot was taken. The engine's configuration need not be the one that Slurm runs.
//
// A running job holds what its request needs on the nodes that it has, until its time limit is up. The
// snapshot does not tell which cores and devices those are, nor on what a job depends: one that waits for a
// dependency, or is held, waits for ever.
std::vector<AdoptedJob> start_from(const live::Snapshot& snapshot, QueueEngine& engine);

}  // namespace confc::scheduling
