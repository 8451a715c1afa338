#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/workload/workload.h"

namespace confc::scheduling {

// Follows how far each group of jobs has come, and tells when the dependencies of another are settled.
class DependencyTracker {
 public:
  enum class DependencyState : std::uint8_t { waits, met, failed };

  explicit DependencyTracker(const Workload& workload);

  // Whether every job that the group depends on has been accepted.
  bool can_submit(std::uint32_t group) const;
  DependencyState submit(std::uint32_t group);
  // Once for each job, when it first starts or else when it is cancelled.
  void job_began(std::uint32_t group);
  void job_ended(std::uint32_t group, bool succeeded);

  // The groups that waited and no longer do, since the last call.
  std::vector<std::pair<std::uint32_t, DependencyState>> take_settled();

 private:
  struct GroupProgress {
    std::uint32_t begun = 0;
    std::uint32_t ended = 0;
    bool accepted = false;
    bool failed = false;
    bool waits = false;
  };
  using Namesakes = std::deque<std::uint32_t>;

  DependencyState judge(std::uint32_t group, const Dependency& dependency);
  DependencyState judge(std::uint32_t group);
  void review(std::uint32_t group);
  void review_dependents(std::uint32_t group);
  Namesakes& namesakes(std::uint32_t group);

  const Workload& workload_;
  std::vector<GroupProgress> progress_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> dependents_;
  bool has_singletons_ = false;
  std::map<std::pair<std::string_view, std::string_view>, Namesakes> by_name_;  // those that have not ended
  std::vector<std::pair<std::uint32_t, DependencyState>> settled_;
};

}  // namespace confc::scheduling
