#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "scheduler/explain/notes.h"

namespace confc {

// Gathers the notes on a list of jobs. A script that is given many times earns each note once, and what
// follows from the cluster's settings is said for the first job only.
class JobAdviser {
 public:
  explicit JobAdviser(const Cluster& cluster) : cluster_(cluster) {}

  // The job's submission must hold a value. The allocation has no nodes unless it runs.
  void add(const GivenJob& job, const Allocation& allocation);
  std::vector<Diagnostic> notes() const;

 private:
  void count_unreserved_memory(const GivenJob& job, const Allocation& allocation);
  std::optional<Diagnostic> unreserved_memory_note() const;

  const Cluster& cluster_;
  ArrayAdviser arrays_;
  std::set<std::string> noted_;
  std::vector<Diagnostic> notes_;
  std::optional<Location> first_unreserved_;
  std::map<NodeId, std::uint64_t> unreserved_;  // megabytes asked for
};

}  // namespace confc
