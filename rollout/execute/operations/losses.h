#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rollout/execute/execution.h"

// Which jobs a run has cost.
namespace confc::rollout {

struct Loss {
  LiveJob job;
  std::string fate;     // "was requeued"
  bool certain = true;  // otherwise Slurm has forgotten how it ended
};

// What `scontrol show job` says of a job that runs no longer, but waits again.
using JobDetails = std::function<std::optional<ScontrolRecord>(const LiveJob&)>;

// The jobs that Slurm, and not their owner or their own end, has ended or requeued between two looks.
std::vector<Loss> lost_jobs(const Snapshot& before, const Snapshot& after, const JobDetails& details);

// How often the controller has been asked to requeue, as by `scontrol requeue`, since it started.
std::uint64_t requeues_asked(Execution& run);

// The same since the run's last look before the stop, in words. Jobs that the administrator agreed to lose,
// those whose end is unknown, and those that the change is not to blame for become warnings.
Problems judge_jobs(Execution& run, const Snapshot& now);

// For a run that has failed already: takes a last look, and warns of what was lost.
void warn_of_losses(Execution& run);

}  // namespace confc::rollout
