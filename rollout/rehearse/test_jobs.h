#pragma once

#include <string>
#include <vector>

#include "compiler/schema/release.h"
#include "compiler/source/file_system.h"
#include "compiler/source/result.h"
#include "compiler/workspace/project.h"

namespace confc::rollout {

struct TestJob {
  std::string label;
  std::vector<std::string> options;  // of sbatch
  std::string script;                // empty for one that does nothing
  std::vector<std::string> partitions;
};

// What a site submits in a rehearsal, besides a plain job for each partition.
struct SiteJobs {
  std::string user;  // empty lets confc choose
  std::vector<TestJob> typical;
};

// Reads the file that `typical_jobs` names. An error gives its line.
Result<SiteJobs> read_site_jobs(const FileSystem& files, const workspace::Project& project, Release release);

}  // namespace confc::rollout
