#include "scheduler/queue/components.h"

#include <utility>

#include "scheduler/accounting/limit_checks.h"

namespace confc::scheduling {
namespace {

tl::expected<ComponentStart, WaitCause> place_component(Scheduler& scheduler, const JobRecord& record,
                                                        const Bits& within) {
  WaitCause cause;
  for (const PartitionCandidate& job : record.admitted->candidates) {
    cause = job.barred != PendingReason::none ? WaitCause{job.barred}
                                              : cause_before_selection(scheduler, *record.owner, job);
    if (cause) continue;
    Selection selection = scheduler.select(job, &within);
    cause = cause_after_selection(scheduler, job, selection);
    if (!cause) return ComponentStart{&job, std::move(*selection)};
  }
  return tl::unexpected(cause);
}

}  // namespace

tl::expected<std::vector<ComponentStart>, WaitCause> place_components(Scheduler& scheduler,
                                                                      const JobTable& jobs,
                                                                      std::span<const JobIndex> components,
                                                                      Bits within) {
  std::vector<ComponentStart> starts;
  const auto tell_limits = [&](Milestone milestone, std::size_t at) {
    const JobRecord& record = jobs[components[at]];
    const SimTime now = scheduler.policy().now;
    scheduler.checks().observe({milestone, now, *record.owner, 1, &starts[at].allocation, record.admitted,
                                starts[at].candidate, now + limit_seconds(starts[at].candidate->time_limit)});
  };
  WaitCause cause;
  for (std::size_t at = 0; at < components.size() && !cause; ++at) {
    auto start = place_component(scheduler, jobs[components[at]], within);
    if (!start) {
      cause = start.error();
      continue;
    }
    for (const NodeShare& share : start->allocation.nodes) within.reset(share.node);
    starts.push_back(std::move(*start));
    tell_limits(Milestone::started, at);
  }
  for (std::size_t at = 0; at < starts.size(); ++at) tell_limits(Milestone::stopped, at);
  if (cause) return tl::unexpected(cause);
  return starts;
}

}  // namespace confc::scheduling
