#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scheduler/accounting/owner_hash.h"
#include "scheduler/workload/reader.h"

namespace confc {

// One record of a workload, in whichever format it was written.
struct WorkloadRecord {
  int line = 0;
  std::string_view id;  // empty for its number in the file
  std::string_view name;
  WorkloadJob job;  // its times, kind and owner
  const JobArray* array = nullptr;
  DependencySet dependencies;
};

// Gathers what a format reads.
class WorkloadBuilder {
 public:
  WorkloadBuilder(std::string path, const WorkloadOptions& given);

  std::uint32_t kind_of(const JobRequest& request);
  std::uint32_t owner_of(const JobOwner& owner);
  Result<void> add(WorkloadRecord record);
  // For a record that cannot be read. It fails, unless such records are to be skipped.
  Result<void> refuse(Error error, int line);
  void warn(std::string_view text, int line);
  Result<ReadWorkload> finish();

  const WorkloadOptions options;
  Workload workload;  // without its kinds, components and owners
  WorkloadReport report;

 private:
  std::string path_;
  std::map<std::vector<Resources>, std::uint32_t> components_;
  std::unordered_map<JobOwner, std::uint32_t, scheduling::JobOwnerHash> owners_;
  std::map<JobKind, std::uint32_t> kinds_;
};

}  // namespace confc
