#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/job/jobs.h"
#include "scheduler/workload/sacct.h"
#include "scheduler/workload/swf.h"
#include "scheduler/workload/workload.h"

namespace confc {

inline constexpr std::size_t max_workload_jobs = 10'000'000;

struct WorkloadOptions {
  Release release = newest_release;
  std::uint64_t max_array_size = 1001;  // a larger array stays one job, which admission rejects
  bool skip_bad = false;
};

struct WorkloadWarning {
  std::string text;
  int first_line = 0;
  std::size_t count = 0;
};

// What was read, and what was left out.
struct WorkloadReport {
  std::string_view format;  // "jobs", "sacct" or "swf"
  std::size_t steps = 0;    // of sacct, which are no jobs
  std::size_t bad_count = 0;
  std::vector<Error> first_bad;
  std::vector<WorkloadWarning> warnings;
};

struct ReadWorkload {
  Workload workload;
  WorkloadReport report;
};

// Reads a jobs file, sacct's output or the Standard Workload Format, whichever the text begins as.
class WorkloadReader {
 public:
  WorkloadReader(const FileSystem& files, std::string path, const WorkloadOptions& options);

  // Takes whole lines, in as many pieces as suits the caller.
  Result<void> add(std::string_view text);
  Result<ReadWorkload> finish();

 private:
  Result<void> add_line(std::string_view line);
  Result<void> detect_format(std::string_view line);
  Result<std::optional<WorkloadRecord>> read_record(std::string_view line);
  Result<void> add_record(WorkloadRecord& record);
  std::uint32_t kind_of(const JobRequest& request);
  void warn(const std::string& text);
  Error here(Error error) const;

  JobReader jobs_;
  std::string path_;
  WorkloadOptions options_;
  int line_ = 0;
  std::optional<SacctFormat> sacct_;
  std::optional<SwfFormat> swf_;
  std::map<std::vector<Resources>, std::uint32_t> components_;
  std::map<JobOwner, std::uint32_t> owners_;
  std::map<JobKind, std::uint32_t> kinds_;
  Workload workload_;
  WorkloadReport report_;
};

}  // namespace confc
