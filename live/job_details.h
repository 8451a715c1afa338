#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "live/job.h"

// What only `scontrol show job` tells: the whole request, and the cores and devices of a running job.
namespace confc::live {

// The command whose output add_details takes, with SLURM_TIME_FORMAT=%s.
std::vector<std::string> details_command();

// Adds to the jobs that squeue listed a moment before. scontrol prints users' text unquoted, so a comment can
// pose as any job: squeue alone says which jobs exist, and a job that is described twice gets no details.
// A job that has been purged since is dropped.
Result<void> add_details(std::vector<LiveJob>& jobs, std::string_view text);

// One item of LiveJob::dependency that is not yet met.
struct LiveDependency {
  std::string kind;  // "afterok", "singleton"
  std::string job;   // "7", "7_3", or "7_*" for a whole array
  bool failed = false;
};

std::vector<LiveDependency> dependencies_in(std::string_view text);

// One item of LiveShare::gres, or of a node's GresUsed.
struct LiveGres {
  GresCount amount;
  std::string indices;                    // "0,3"; empty where it has no devices
  std::vector<std::uint64_t> per_device;  // of shards and MPS, where Slurm tells them
};

std::vector<LiveGres> held_gres_in(std::string_view text);

}  // namespace confc::live
