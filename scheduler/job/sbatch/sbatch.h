#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/source/result.h"
#include "scheduler/job/job_request.h"

namespace confc {

struct GivenOptions;

// What --hint=multithread puts in Resources::tasks_per_core: no limit, whatever the cluster's default.
inline constexpr std::uint32_t any_tasks_per_core = 0xffff;

struct Submission {
  JobRequest request;
  std::vector<std::string> warnings;    // sbatch's own, and the options that are not modelled
  std::vector<std::string> unmodelled;  // those options again, as "--bb"
};

// The job that sbatch would send. It fails where sbatch itself refuses; Error::line is the option's.
Result<Submission> build_submission(const GivenOptions& options, Release release);

// The same from a line of options, such as "-p gpu -N2".
Result<Submission> parse_sbatch(std::string_view options, Release release);

}  // namespace confc
