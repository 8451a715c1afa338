#include "scheduler/queue/live_dependencies.h"

#include <algorithm>

namespace confc::scheduling {
namespace {

std::string family_named(const live::LiveDependency& dependency) {
  return dependency.job.substr(0, dependency.job.find('_'));
}

Dependency::Condition condition_named(std::string_view kind) {
  using enum Dependency::Condition;
  if (kind == "after") return after;
  if (kind == "afterok" || kind == "aftercorr") return after_ok;
  if (kind == "afternotok") return after_not_ok;
  return kind == "singleton" ? singleton : after_any;
}

}  // namespace

LiveDependencies::LiveDependencies(const live::Snapshot& snapshot) : hides_jobs_(snapshot.hides_jobs) {
  for (const live::LiveJob& job : snapshot.jobs) {
    if (job.dependency.empty()) continue;
    for (const live::LiveDependency& each : live::dependencies_in(job.dependency))
      families_[family_named(each)];
  }
  if (families_.empty()) return;
  for (const live::LiveJob& job : snapshot.jobs) {
    if (!job.running() && !job.pending()) continue;
    const std::string family(job.family());
    if (const auto found = families_.find(family); found != families_.end()) found->second.push_back(&job);
    // A task of an array has a number of its own too.
    if (const auto found = families_.find(job.id); found != families_.end() && job.id != family)
      found->second.push_back(&job);
  }
}

void LiveDependencies::note(const live::LiveJob& job, std::optional<SubmissionId> submission) {
  if (families_.contains(std::string(job.family())) || families_.contains(job.id)) noted_[&job] = submission;
}

std::vector<const live::LiveJob*> LiveDependencies::jobs_named(const live::LiveDependency& dependency) const {
  const auto family = families_.find(family_named(dependency));
  if (family == families_.end()) return {};
  std::vector<const live::LiveJob*> jobs = family->second;
  if (dependency.job == family->first || dependency.job.ends_with('*')) return jobs;
  // One task has a record of its own, or else is among those that wait.
  const auto own = std::ranges::find(jobs, dependency.job, &live::LiveJob::shown_id);
  if (own != jobs.end()) return {*own};
  std::erase_if(jobs, [](const live::LiveJob* job) { return !job->shown_id.ends_with(']'); });
  return jobs;
}

LiveWait LiveDependencies::wait_of(const live::LiveJob& job) const {
  if (job.reason.ends_with("NeverSatisfied")) return {.stuck_on = PendingReason::dependency_never_satisfied};
  if (job.dependency.empty())
    return {.stuck_on = job.reason == "Dependency" && job.options.empty() ? PendingReason::dependency
                                                                          : PendingReason::none};
  LiveWait wait{.dependencies = {.any = job.dependency.find('?') != std::string::npos}};
  const auto give_up = [&](PendingReason reason) {
    if (!wait.dependencies.any) wait.stuck_on = reason;
  };
  for (const live::LiveDependency& each : live::dependencies_in(job.dependency)) {
    const Dependency::Condition condition = condition_named(each.kind);
    const std::vector<const live::LiveJob*> named = jobs_named(each);
    if (condition == Dependency::Condition::singleton) {
      wait.dependencies.all.push_back({condition});
    } else if (each.failed) {
      give_up(PendingReason::dependency_never_satisfied);
    } else if (named.empty() && hides_jobs_) {
      give_up(PendingReason::dependency);
    } else if (named.empty() && wait.dependencies.any) {
      return {};  // It ended while the snapshot was taken.
    }
    for (const live::LiveJob* other : named) {
      const auto found = noted_.find(other);
      wait.is_unresolved |= found == noted_.end() && other->pending();
      if (found != noted_.end() && found->second) {
        wait.dependencies.all.push_back({condition, std::uint64_t{*found->second} + 1});
      } else if (other->pending()) {
        give_up(PendingReason::dependency);
      }
    }
  }
  if (wait.dependencies.any && wait.dependencies.all.empty()) wait.stuck_on = PendingReason::dependency;
  return wait;
}

}  // namespace confc::scheduling
