#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "scheduler/workload/reader.h"

namespace confc {

inline Result<ReadWorkload> try_workload(std::string_view text, const WorkloadOptions& options = {}) {
  const MemoryFileSystem files({});
  WorkloadReader reader(files, "w", options);
  return reader.add(text).and_then([&] { return reader.finish(); });
}

inline Workload workload_in(std::string_view text, const WorkloadOptions& options = {}) {
  auto read = try_workload(text, options);
  EXPECT_TRUE(read) << to_string(read.error());
  return std::move(read.value().workload);
}

inline std::string workload_error(std::string_view text) {
  const auto read = try_workload(text);
  return read ? "" : to_string(read.error());
}

inline std::vector<std::string_view> job_ids(const Workload& workload) {
  std::vector<std::string_view> ids;
  for (const WorkloadJob& job : workload.jobs) ids.push_back(workload.texts[job.id]);
  return ids;
}

}  // namespace confc
