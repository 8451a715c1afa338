#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "scheduler/workload/builder.h"
#include "scheduler/workload/memo.h"
#include "scheduler/workload/sacct_row.h"

namespace confc {

// Makes a workload of sacct's rows, whether they come from a table or from JSON.
class SacctJobs {
 public:
  explicit SacctJobs(WorkloadBuilder& builder);

  Result<void> add(const Cells& values, int line);
  // As for Familiarity: by the cluster's names, and those of the rows so far.
  int familiarity(std::size_t column, std::string_view cell) const;
  void finish();

 private:
  struct Course {
    WorkloadJob job;  // its times, in seconds since 1970
    bool has_started = false;
    bool is_running = false;
    bool is_held = false;
  };
  struct KnownKind {
    std::uint32_t kind = 0;
    std::optional<std::uint64_t> time_limit;
    bool lacks_cpus = false;
  };
  struct Component {
    JobRequest request;
    SimTime runs = 0;
    std::string id;
    std::string name;
  };
  struct HeterogeneousJob {
    std::uint32_t group = 0;
    std::map<std::uint64_t, Component> components;  // by their offset
  };

  Course course_of(SacctRow& row);
  JobRequest request_of(SacctRow& row, const Course& course);
  KnownKind kind_of(SacctRow& row, const Course& course, const JobArray* array);
  std::uint32_t owner_of(const SacctRow& row);
  bool add_component(SacctRow& row, const Course& course, std::string_view id);
  void join_components(HeterogeneousJob& job);
  std::string_view key_of(const SacctRow& row, std::size_t first, std::size_t end);
  void learn(Sacct::Column column, std::string_view cell);

  WorkloadBuilder& builder_;
  TextMemo<KnownKind> kinds_;
  TextMemo<std::uint32_t> owners_;
  std::string key_;
  std::array<std::set<std::string, std::less<>>, Sacct::column_count> names_;
  std::map<std::string, HeterogeneousJob, std::less<>> heterogeneous_;  // by the leader's number
  SimTime first_end_ = never;
  SimTime last_moment_ = 0;
  bool has_unfinished_ = false;
};

}  // namespace confc
