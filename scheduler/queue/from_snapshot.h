#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "live/snapshot.h"
#include "scheduler/accounting/starting_state.h"
#include "scheduler/queue/job_table.h"

namespace confc::scheduling {

class QueueEngine;

// Whose priorities order the snapshot's pending jobs.
enum class Ranking {
  as_slurm,  // where confc computes another, as when usage is hidden, Slurm's counts
  computed,  // for a configuration that is not the one that ran
};

struct AdoptedJob {
  const live::LiveJob* job = nullptr;
  std::optional<SubmissionId> submission;  // empty when it runs nowhere that the configuration has
  JobIndex record = no_index;
  std::uint32_t tasks = 1;          // of an array, those that waited
  std::uint32_t running_tasks = 0;  // and those that ran, which come first among its split tasks
  SimTime waited = 0;               // since it began to earn points for age
  std::int32_t extra_priority = 0;  // what Slurm gives it beyond confc's sum
  std::string doubt;                // where the engine has it otherwise than Slurm does; else empty
};

// The time and the usage, for the Scheduler of the engine below.
StartingState starting_state(const live::Snapshot& snapshot);

// Gives a new engine the snapshot's node states and its running and pending jobs, oldest first. Time 0 is
// when the snapshot was taken. The engine's configuration need not be the one that Slurm runs.
//
// A running job holds its cores and devices until its time limit is up. One that is held, or waits for
// something that is not modelled, waits for ever.
std::vector<AdoptedJob> adopt_snapshot(const live::Snapshot& snapshot, QueueEngine& engine, Ranking ranking);

// The same, and then it schedules once.
std::vector<AdoptedJob> start_from(const live::Snapshot& snapshot, QueueEngine& engine,
                                   Ranking ranking = Ranking::as_slurm);

// One sentence for the jobs that have a doubt, but for `spared`. Empty when none has.
std::optional<std::string> summary_of_doubts(std::span<const AdoptedJob> jobs,
                                             const AdoptedJob* spared = nullptr);

// The record of the nth of the job's tasks that waited, or of all those that still do.
JobIndex record_of_task(const QueueEngine& engine, const AdoptedJob& job, std::uint32_t nth = 0);

}  // namespace confc::scheduling
