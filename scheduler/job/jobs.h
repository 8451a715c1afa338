#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/source/file_system.h"
#include "compiler/source/result.h"
#include "compiler/source/source.h"
#include "scheduler/job/sbatch/sbatch.h"
#include "scheduler/job/script.h"

// The three ways to give a job: a line of a jobs file, a script, and a command line.
namespace confc {

// What may begin a line of a jobs file, in seconds.
struct Timing {
  std::uint64_t at = 0;
  std::optional<std::uint64_t> runs;
  std::optional<std::uint64_t> cancel;
};

struct GivenJob {
  Location origin;  // `file` is empty for a command line
  Timing timing;
  Result<Submission> submission;  // the error names the file and line
  std::shared_ptr<const JobScript> script;
};

// Whether a line of a jobs file holds a job.
bool is_job_line(std::string_view line);

class JobReader {
 public:
  // `has_plugins` says that plugstack.conf loads SPANK plugins, which may add options.
  JobReader(const FileSystem& files, Release release, bool has_plugins = false)
      : files_(files), release_(release), has_plugins_(has_plugins) {}

  // A script that the line names is looked for beside the jobs file.
  GivenJob from_line(const std::string& file, int number, std::string_view line) const;
  GivenJob from_script(const std::string& path, std::string_view bytes) const;
  // With or without a leading sbatch, srun or salloc.
  GivenJob from_words(const std::vector<std::string>& words) const;

 private:
  Result<Submission> submit(std::vector<std::string> texts, const std::string& folder, GivenJob& job) const;
  Result<Submission> submit_script(const JobScript& script, std::vector<GivenOptions> overrides) const;
  Result<GivenOptions> directives(const JobScript& script, std::size_t component, bool ignores_pbs) const;

  const FileSystem& files_;
  Release release_;
  bool has_plugins_;
};

}  // namespace confc
