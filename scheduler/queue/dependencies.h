#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/queue/job_table.h"

namespace confc::scheduling {

enum class DependencyState : std::uint8_t { waits, met, failed };

// Follows how far the jobs of each submission have come, and tells when the dependencies of another are
// settled.
class DependencyTracker {
 public:
  // Without --dependency=singleton, it need not know who has what name.
  explicit DependencyTracker(bool follows_names) : follows_names_(follows_names) {}

  void reserve(std::size_t submissions) { left_.reserve(submissions); }
  // Whether every job that it depends on has been accepted.
  bool can_submit(const JobRequest& request) const;
  DependencyState submit(SubmissionId id, const JobRequest& request, std::uint32_t tasks);
  // Once for each task, when it first starts or else when it is cancelled.
  void tasks_began(SubmissionId id, std::uint32_t tasks);
  void tasks_ended(SubmissionId id, std::uint32_t tasks, bool succeeded);
  void prefetch(SubmissionId id) const { __builtin_prefetch(&left_[id]); }

  // The submissions that waited and no longer do, since the last call.
  std::vector<std::pair<SubmissionId, DependencyState>> take_settled();
  bool has_settled() const { return !settled_.empty(); }

 private:
  // The submissions with one job name and user that have not ended, oldest first. --dependency=singleton
  // waits to be the first.
  struct Namesake;
  using Namesakes = std::unordered_map<std::string, std::list<Namesake>>;
  struct Namesake {
    SubmissionId id = 0;
    std::pair<const std::string, std::list<Namesake>>* all = nullptr;
  };
  struct TasksLeft {
    std::uint32_t to_begin = 0;
    std::uint32_t to_end = 0;
    bool accepted = false;
    bool failed = false;
    bool is_sorted_in = false;
    std::list<Namesake>::iterator namesake;  // until it has ended
  };

  void sort_in_names();
  DependencyState judge(SubmissionId id, const Dependency& dependency) const;
  DependencyState judge(SubmissionId id, const DependencySet& dependencies) const;
  void review(SubmissionId id);
  void review_dependents(SubmissionId id);

  bool follows_names_;
  std::vector<TasksLeft> left_;
  std::unordered_map<SubmissionId, DependencySet> waiting_;
  std::unordered_map<SubmissionId, std::vector<SubmissionId>> dependents_;
  Namesakes by_name_;
  std::vector<std::pair<SubmissionId, std::string>> unsorted_;  // until a job asks for its namesakes
  std::vector<std::pair<SubmissionId, DependencyState>> settled_;
};

}  // namespace confc::scheduling
