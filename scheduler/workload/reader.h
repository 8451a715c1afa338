#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/release.h"
#include "scheduler/workload/format.h"
#include "scheduler/workload/text_stream.h"
#include "scheduler/workload/workload.h"

namespace confc {

class Cluster;
class WorkloadBuilder;

inline constexpr std::size_t max_workload_jobs = 10'000'000;

struct WorkloadOptions {
  Release release = newest_release;
  std::uint64_t max_array_size = 1001;  // a larger array stays one job, which admission rejects
  bool skip_bad = false;
  // The one on which the jobs ran. Its names tell sacct's columns apart, and its nodes show --exclusive.
  const Cluster* cluster = nullptr;
  std::int64_t utc_offset = 0;  // of dates that name no zone
  // How long it runs before its jobs count. With 0 all count, even those from before an export's window.
  std::optional<SimTime> warm_up;
};

struct WorkloadWarning {
  std::string text;
  int first_line = 0;
  std::size_t count = 0;
};

// What was read, and what was left out.
struct WorkloadReport {
  std::string_view format;   // "jobs", "sacct" or "swf"
  std::size_t steps = 0;     // of sacct, which are no jobs
  std::size_t sizeless = 0;  // jobs of an SWF log that ended before they had a size
  std::size_t repeated = 0;  // jobs that overlapping exports both have
  std::size_t bad_count = 0;
  std::vector<Error> first_bad;
  std::vector<WorkloadWarning> warnings;
};

struct ReadWorkload {
  Workload workload;
  WorkloadReport report;
};

// Reads a jobs file, sacct's output or the Standard Workload Format, whichever the file begins as.
class WorkloadReader {
 public:
  WorkloadReader(const FileSystem& files, std::string path, const WorkloadOptions& options);
  ~WorkloadReader();

  // Takes the file's bytes, in as many pieces as suits the caller.
  Result<void> add(std::string_view bytes);
  Result<ReadWorkload> finish();

 private:
  Result<void> add_text(std::string_view text);
  Result<void> begin();
  Error here(Error error) const;

  const FileSystem& files_;
  std::string path_;
  TextStream text_;
  std::string opening_;  // until it is long enough to tell the format
  std::unique_ptr<WorkloadBuilder> builder_;
  std::unique_ptr<TextFormat> format_;
};

}  // namespace confc
