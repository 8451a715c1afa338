#include "scheduler/queue/dependencies.h"

#include <algorithm>

namespace confc::scheduling {

bool DependencyTracker::can_submit(const JobRequest& request) const {
  return std::ranges::all_of(request.dependencies.all, [&](const Dependency& dependency) {
    return dependency.kind == Dependency::Condition::singleton ||
           (dependency.job - 1 < left_.size() && left_[dependency.job - 1].accepted);
  });
}

DependencyState DependencyTracker::submit(SubmissionId id, const JobRequest& request, std::uint32_t tasks) {
  if (left_.size() <= id) left_.resize(id + std::size_t{1});
  left_[id] = {.to_begin = tasks, .to_end = tasks, .accepted = true};
  if (follows_names_) unsorted_.emplace_back(id, request.owner.user + '\0' + request.name);

  const DependencySet& dependencies = request.dependencies;
  if (!dependencies.all.empty()) sort_in_names();
  const DependencyState state = dependencies.all.empty() ? DependencyState::met : judge(id, dependencies);
  if (state != DependencyState::waits) return state;
  for (const Dependency& dependency : dependencies.all) {
    if (dependency.job > 0) dependents_[static_cast<SubmissionId>(dependency.job - 1)].push_back(id);
  }
  waiting_.emplace(id, dependencies);
  return state;
}

void DependencyTracker::sort_in_names() {
  for (auto& [id, name] : unsorted_) {
    if (left_[id].to_end == 0) continue;
    auto& namesakes = *by_name_.try_emplace(std::move(name)).first;
    left_[id].namesake = namesakes.second.insert(namesakes.second.end(), {id, &namesakes});
    left_[id].is_sorted_in = true;
  }
  unsorted_.clear();
}

DependencyState DependencyTracker::judge(SubmissionId id, const Dependency& dependency) const {
  using enum Dependency::Condition;
  if (dependency.kind == singleton) {
    const bool is_first = left_[id].to_end > 0 && left_[id].namesake->all->second.front().id == id;
    return is_first ? DependencyState::met : DependencyState::waits;
  }
  const TasksLeft& other = left_[dependency.job - 1];
  if ((dependency.kind == after ? other.to_begin : other.to_end) > 0) return DependencyState::waits;
  return dependency.kind == (other.failed ? after_ok : after_not_ok) ? DependencyState::failed
                                                                     : DependencyState::met;
}

// One met dependency decides a list that is joined by ?, and one failed dependency any other.
DependencyState DependencyTracker::judge(SubmissionId id, const DependencySet& dependencies) const {
  DependencyState rest = dependencies.any ? DependencyState::failed : DependencyState::met;
  for (const Dependency& dependency : dependencies.all) {
    const DependencyState state = judge(id, dependency);
    if (state == (dependencies.any ? DependencyState::met : DependencyState::failed)) return state;
    if (state == DependencyState::waits) rest = state;
  }
  return rest;
}

void DependencyTracker::review(SubmissionId id) {
  const auto found = waiting_.find(id);
  if (found == waiting_.end()) return;
  const DependencyState state = judge(id, found->second);
  if (state == DependencyState::waits) return;
  waiting_.erase(found);
  settled_.emplace_back(id, state);
}

void DependencyTracker::review_dependents(SubmissionId id) {
  if (const auto found = dependents_.find(id); found != dependents_.end()) {
    for (const SubmissionId dependent : found->second) review(dependent);
  }
}

void DependencyTracker::tasks_began(SubmissionId id, std::uint32_t tasks) {
  left_[id].to_begin -= tasks;
  if (left_[id].to_begin == 0) review_dependents(id);
}

void DependencyTracker::tasks_ended(SubmissionId id, std::uint32_t tasks, bool succeeded) {
  TasksLeft& left = left_[id];
  left.failed |= !succeeded;
  left.to_end -= tasks;
  if (left.to_end > 0) return;
  review_dependents(id);
  dependents_.erase(id);
  if (!left.is_sorted_in) return;
  auto& [name, others] = *left.namesake->all;
  others.erase(left.namesake);
  if (others.empty()) {
    by_name_.erase(by_name_.find(name));
  } else {
    review(others.front().id);
  }
}

std::vector<std::pair<SubmissionId, DependencyState>> DependencyTracker::take_settled() {
  return std::exchange(settled_, {});
}

}  // namespace confc::scheduling
