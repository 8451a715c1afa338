#include "scheduler/queue/preemption.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace confc::scheduling {
namespace {

std::ptrdiff_t nodes_among(const RunningJob& running, const Bits& nodes) {
  return std::ranges::count_if(running.allocation.nodes,
                               [&](const NodeShare& share) { return nodes.test(share.node); });
}

}  // namespace

Preemptor::Preemptor(Scheduler& scheduler, const RunningJobs& running_jobs, const ScheduleSettings& settings)
    : scheduler_(scheduler), running_jobs_(running_jobs), settings_(settings) {}

Preemptor::Jobs Preemptor::candidates(const PartitionCandidate& job, double priority, const Bits& within,
                                      bool suspend) const {
  Jobs jobs;
  const Bits& eligible = scheduler_.eligible_nodes(job);
  const auto is_in_the_way = [&](const NodeShare& share) {
    return eligible.test(share.node) && within.test(share.node);
  };
  const PreemptionRules& rules = running_jobs_.preemption();
  const std::uint32_t own = rules.class_of(job);
  for (const std::uint32_t other : rules[own].victims) {
    if ((rules[other].action == PreemptAction::suspend) != suspend) continue;
    const bool minds_priority = other == own || rules[own].needs_higher_priority;
    for (const auto& [cost, running] : running_jobs_.preemptable(other)) {
      if (minds_priority && running->priority >= std::floor(priority)) continue;
      if (std::ranges::any_of(running->allocation.nodes, is_in_the_way)) jobs.push_back(running);
    }
  }
  // Several QOS may have one Priority.
  if (rules.is_by_qos()) {
    std::ranges::sort(jobs, {}, [&](const RunningJob* running) {
      return settings_.preempt_youngest_first ? std::tuple(-running->start, std::size_t{0}, running->order)
                                              : std::tuple(running_jobs_.preempt_class(*running).worth,
                                                           running->allocation.nodes.size(), running->order);
    });
  }
  return jobs;
}

std::optional<Preemption> Preemptor::find(const PartitionCandidate& job, double priority,
                                          const Bits& within) {
  const PreemptionRules& rules = running_jobs_.preemption();
  if (rules[rules.class_of(job)].victims.empty()) return std::nullopt;
  // Suspending loses no work, so it is tried first, and jobs are ended only where it is not enough.
  const Jobs pausable = candidates(job, priority, within, true);
  for (const RunningJob* running : pausable) scheduler_.suspend(running->allocation);
  auto preemption = by_suspending(job, within, pausable);
  if (!preemption) preemption = by_ending(job, within, candidates(job, priority, within, false));
  for (const RunningJob* running : pausable) scheduler_.resume(running->allocation);
  return preemption;
}

std::optional<Preemption> Preemptor::by_suspending(const PartitionCandidate& job, const Bits& within,
                                                   const Jobs& jobs) {
  if (jobs.empty()) return std::nullopt;
  auto allocation = scheduler_.try_select(job, &within);
  if (!allocation) return std::nullopt;
  Preemption preemption{std::move(*allocation)};
  scheduler_.commit(preemption.allocation);
  for (const RunningJob* running : jobs) {
    if (!scheduler_.can_resume(running->allocation)) preemption.victims.push_back(running);
  }
  scheduler_.release(preemption.allocation);
  return preemption;
}

std::optional<Preemption> Preemptor::shortest_prefix(const PartitionCandidate& job, const Bits& within,
                                                     const Jobs& jobs) {
  std::size_t released = 0;
  const auto fits_after = [&](std::size_t count) {
    for (; released < count; ++released) scheduler_.release(jobs[released]->allocation);
    while (released > count) scheduler_.commit(jobs[--released]->allocation);
    return scheduler_.try_select(job, &within);
  };
  // Doubling and then halving keeps the number of selections logarithmic.
  std::size_t too_few = 0;
  std::size_t enough = 0;
  std::optional<Preemption> found;
  while (found ? enough - too_few > 1 : too_few < jobs.size()) {
    const std::size_t count = found ? (too_few + enough) / 2 : std::min(2 * too_few + 1, jobs.size());
    auto allocation = fits_after(count);
    (allocation ? enough : too_few) = count;
    if (allocation) found = Preemption{std::move(*allocation)};
  }
  while (released > 0) scheduler_.commit(jobs[--released]->allocation);
  if (found) found->victims.assign(jobs.begin(), jobs.begin() + static_cast<std::ptrdiff_t>(enough));
  return found;
}

std::optional<Preemption> Preemptor::by_ending(const PartitionCandidate& job, const Bits& within, Jobs jobs) {
  // The last job released was needed, but those before it may not be. Like Slurm, try again with that one
  // first, followed by those that hold the most of the chosen nodes.
  constexpr int tries = 3;
  std::optional<Preemption> found;
  for (int attempt = 0; attempt < tries; ++attempt) {
    found = shortest_prefix(job, within, jobs);
    if (!found || found->victims.size() == 1) return found;
    const Bits chosen = Bits::of(within.size(), found->allocation.node_ids());
    jobs = found->victims;
    std::rotate(jobs.begin(), jobs.end() - 1, jobs.end());
    std::stable_sort(jobs.begin() + 1, jobs.end(), [&](const RunningJob* a, const RunningJob* b) {
      return nodes_among(*a, chosen) > nodes_among(*b, chosen);
    });
    std::erase_if(found->victims,
                  [&](const RunningJob* running) { return nodes_among(*running, chosen) == 0; });
  }
  return found;
}

}  // namespace confc::scheduling
