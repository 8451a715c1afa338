#include "scheduler/queue/dependencies.h"

#include <algorithm>

namespace confc::scheduling {

DependencyTracker::DependencyTracker(const Workload& workload)
    : workload_(workload), progress_(workload.groups.size()) {
  for (const JobGroup& group : workload.groups) {
    has_singletons_ |=
        std::ranges::count(group.dependencies, Dependency::Condition::singleton, &Dependency::kind) > 0;
  }
}

bool DependencyTracker::can_submit(std::uint32_t group) const {
  return std::ranges::all_of(workload_.groups[group].dependencies, [&](const Dependency& dependency) {
    return dependency.kind == Dependency::Condition::singleton ||
           (dependency.job <= progress_.size() && progress_[dependency.job - 1].accepted);
  });
}

DependencyTracker::Namesakes& DependencyTracker::namesakes(std::uint32_t group) {
  const WorkloadJob& job = workload_.jobs[workload_.groups[group].first];
  return by_name_[{workload_.texts[job.name], workload_.texts[job.user]}];
}

DependencyTracker::DependencyState DependencyTracker::submit(std::uint32_t group) {
  progress_[group].accepted = true;
  if (has_singletons_) namesakes(group).push_back(group);
  const DependencyState verdict = judge(group);
  progress_[group].waits = verdict == DependencyState::waits;
  if (!progress_[group].waits) return verdict;
  for (const Dependency& dependency : workload_.groups[group].dependencies) {
    if (dependency.job > 0) dependents_[static_cast<std::uint32_t>(dependency.job - 1)].push_back(group);
  }
  return verdict;
}

DependencyTracker::DependencyState DependencyTracker::judge(std::uint32_t group,
                                                            const Dependency& dependency) {
  using enum Dependency::Condition;
  if (dependency.kind == singleton) {
    const Namesakes& others = namesakes(group);
    return others.empty() || others.front() == group ? DependencyState::met : DependencyState::waits;
  }
  const GroupProgress& other = progress_[dependency.job - 1];
  const std::uint32_t count = workload_.groups[dependency.job - 1].count;
  if ((dependency.kind == after ? other.begun : other.ended) < count) return DependencyState::waits;
  return dependency.kind == (other.failed ? after_ok : after_not_ok) ? DependencyState::failed
                                                                     : DependencyState::met;
}

DependencyTracker::DependencyState DependencyTracker::judge(std::uint32_t group) {
  // One met dependency decides a list that is joined by ?, and one failed dependency any other.
  const bool any = workload_.groups[group].any_dependency;
  DependencyState rest = any ? DependencyState::failed : DependencyState::met;
  for (const Dependency& dependency : workload_.groups[group].dependencies) {
    const DependencyState verdict = judge(group, dependency);
    if (verdict == (any ? DependencyState::met : DependencyState::failed)) return verdict;
    if (verdict == DependencyState::waits) rest = verdict;
  }
  return rest;
}

void DependencyTracker::review(std::uint32_t group) {
  if (!progress_[group].waits) return;
  const DependencyState verdict = judge(group);
  progress_[group].waits = verdict == DependencyState::waits;
  if (!progress_[group].waits) settled_.emplace_back(group, verdict);
}

void DependencyTracker::review_dependents(std::uint32_t group) {
  if (const auto found = dependents_.find(group); found != dependents_.end()) {
    for (const std::uint32_t dependent : found->second) review(dependent);
  }
}

void DependencyTracker::job_began(std::uint32_t group) {
  if (++progress_[group].begun == workload_.groups[group].count) review_dependents(group);
}

void DependencyTracker::job_ended(std::uint32_t group, bool succeeded) {
  progress_[group].failed |= !succeeded;
  if (++progress_[group].ended < workload_.groups[group].count) return;
  review_dependents(group);
  dependents_.erase(group);
  if (!has_singletons_) return;
  Namesakes& others = namesakes(group);
  while (!others.empty() && progress_[others.front()].ended == workload_.groups[others.front()].count)
    others.pop_front();
  if (!others.empty()) review(others.front());
}

std::vector<std::pair<std::uint32_t, DependencyTracker::DependencyState>> DependencyTracker::take_settled() {
  return std::exchange(settled_, {});
}

}  // namespace confc::scheduling
