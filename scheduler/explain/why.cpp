#include "scheduler/explain/why.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/explain/sieve.h"
#include "scheduler/scheduler_state.h"
#include "scheduler/select/search.h"

namespace confc {
namespace {

using Sentences = std::vector<std::string>;

std::string lower_first(std::string text) {
  if (!text.empty()) text.replace(0, 1, to_lower(text.substr(0, 1)));
  return text;
}

bool could_ever_start(Scheduler::State& state, const PartitionCandidate& job) {
  const bool only_waits = job.barred == PendingReason::none || job.barred == PendingReason::partition_down;
  return only_waits && find_allocation(state.site, state.occupancy, *job.demand, *job.demand->eligible,
                                       scheduling::Moment::when_idle);
}

// What stands in the way for good, partition by partition.
Sentences obstacles(Scheduler& scheduler, const JobRequest& request, const Result<AdmittedJob>& admitted) {
  Scheduler::State& state = scheduler.state();
  if (!admitted && !admitted.error().remedy.empty()) return {admitted.error().remedy};
  const auto& applications = state.admission.applications(request.resources);
  if (!applications) return {lower_first(applications.error().cause)};

  Sentences sentences;
  for (const scheduling::Application& application : *applications) {
    const scheduling::Demand& demand = *application.demand;
    if (const std::optional<scheduling::Breach> breach = breach_of(application, request)) {
      sentences.push_back(breach->detail);
    } else if (!find_allocation(state.site, state.occupancy, demand, *demand.eligible,
                                scheduling::Moment::when_idle)) {
      std::ranges::move(sift_hardware(state.site, state.occupancy, demand), std::back_inserter(sentences));
    } else if (demand.preferred && !application.can_choose) {
      std::ranges::move(sift_hardware(state.site, state.occupancy, *demand.preferred),
                        std::back_inserter(sentences));
    }
  }
  return sentences;
}

// "`a` fits" or "`a` and `b` have room now": the other partitions where the job would do better.
std::optional<std::string> other_partitions(Scheduler& scheduler, const InstantQueue& queue,
                                            JobRequest request, const Placement& placement,
                                            bool needs_room_now) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> names;
  for (std::uint32_t id = 0; id < scheduler.cluster().partitions.size() && names.size() < most_named; ++id) {
    const Partition& partition = scheduler.cluster().partitions[id];
    if (partition.state != PartitionState::up || std::ranges::count(placement.partitions, id) > 0) continue;
    request.resources.partitions = {partition.name};
    const Result<AdmittedJob> job = scheduler.admit(request);
    Bits open = queue.open_nodes(id, request.nice);
    // The job at the head of a queue is itself the one that keeps those nodes.
    for (const std::uint32_t own : placement.partitions) {
      if (placement.reason == PendingReason::resources) open |= scheduler.partition_nodes(own);
    }
    if (job && (needs_room_now ? scheduler.select(job->candidates.front(), &open).has_value()
                               : could_ever_start(scheduler.state(), job->candidates.front()))) {
      names.push_back(fmt::format("`{}`", partition.name));
    }
  }
  if (names.empty()) return std::nullopt;
  if (names.size() == 1) return names.front() + (needs_room_now ? " has room now" : " fits");
  const std::string last = std::move(names.back());
  names.pop_back();
  return fmt::format("{} and {} {}", join(names, ", "), last, needs_room_now ? "have room now" : "fit");
}

std::optional<std::string> hold_sentence(PendingReason reason) {
  switch (reason) {
    case PendingReason::held:
      return "it was submitted with --hold, and waits for `scontrol release`";
    case PendingReason::begin_time:
      return "--begin puts its start in the future";
    case PendingReason::dependency:
      return "--dependency makes it wait for another job";
    case PendingReason::array_task_limit:
      return "as many tasks run as the % in --array allows";
    case PendingReason::licenses:
      return "running jobs hold the licenses that it needs";
    default:
      return std::nullopt;
  }
}

void explain_waiting(Scheduler& scheduler, const PartitionCandidate& job, PendingReason reason,
                     Sentences& sentences) {
  Scheduler::State& state = scheduler.state();
  const Partition& partition = scheduler.cluster().partitions[job.partition];
  if (job.barred == PendingReason::partition_down) {
    sentences.push_back(fmt::format("`{}` has State=DOWN, so it takes jobs but starts none", partition.name));
  } else if (job.barred != PendingReason::none) {
    return;
  } else if (!scheduler.select(job)) {
    if (reason == PendingReason::priority)
      sentences.push_back(fmt::format("an earlier job waits in `{}`", partition.name));
    std::ranges::move(sift_load(state.site, state.occupancy, *job.demand), std::back_inserter(sentences));
  } else {
    sentences.push_back(
        fmt::format("it would fit in `{}` now, but those nodes are kept for a job that waits ahead of it; "
                    "backfill may start it sooner",
                    partition.name));
  }
}

}  // namespace

std::optional<std::string> why_never(Scheduler& scheduler, const JobRequest& request) {
  const Result<AdmittedJob> admitted = scheduler.admit(request);
  if (admitted && std::ranges::any_of(admitted->candidates, [&](const PartitionCandidate& job) {
        return could_ever_start(scheduler.state(), job);
      })) {
    return std::nullopt;
  }
  return join(obstacles(scheduler, request, admitted), "; ");
}

std::vector<std::string> explain_placement(Scheduler& scheduler, const InstantQueue& queue,
                                           const JobRequest& request, const Placement& placement) {
  if (placement.state == PlacementState::running) return {};
  if (std::optional<std::string> hold = hold_sentence(placement.reason)) return {std::move(*hold)};
  const Result<AdmittedJob> admitted = scheduler.admit(request);
  if (admitted && placement.state == PlacementState::rejected)
    return {"--dependency names a job that was not accepted before it"};
  Sentences sentences = obstacles(scheduler, request, admitted);
  const bool only_waits = !why_never(scheduler, request);
  if (only_waits) {
    for (const PartitionCandidate& job : admitted->candidates)
      explain_waiting(scheduler, job, placement.reason, sentences);
  }
  if (auto others = other_partitions(scheduler, queue, request, placement, only_waits))
    sentences.push_back(std::move(*others));
  return sentences;
}

}  // namespace confc
