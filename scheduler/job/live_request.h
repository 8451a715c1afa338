#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/schema/release.h"
#include "live/job.h"
#include "scheduler/job/job_request.h"

namespace confc {

// What a job in Slurm's queue asks for. Without LiveJob::options that is as far as squeue shows it, which
// prints -N2 and -N2- alike; a single count is taken as exact. Holds, dependencies and begin times are left
// out.
JobRequest request_of(const live::LiveJob& job, Release release);

// The indices of an array's tasks that wait in one record, ascending. Empty for any other job.
std::vector<std::uint32_t> waiting_tasks_of(const live::LiveJob& job);

// request_of for a whole queue, in which many jobs have the same options.
class LiveRequests {
 public:
  explicit LiveRequests(Release release) : release_(release) {}

  JobRequest of(const live::LiveJob& job);
  // After of(): whether the request came from the job's options.
  bool is_whole(const live::LiveJob& job) const;

 private:
  Release release_;
  std::unordered_map<std::string, std::optional<JobRequest>> parsed_;
};

}  // namespace confc
