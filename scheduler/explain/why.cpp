#include "scheduler/explain/why.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/explain/shortage.h"
#include "scheduler/queue/engine.h"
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

bool could_ever_start(Scheduler::State& state, const Result<AdmittedJob>& admitted) {
  return admitted && std::ranges::any_of(admitted->candidates, [&](const PartitionCandidate& job) {
           return could_ever_start(state, job);
         });
}

void add_shortage(const Scheduler::State& state, const scheduling::Demand& demand, scheduling::View view,
                  Sentences& sentences) {
  std::ranges::move(explain_shortage(scheduling::Prospect{state.site, state.occupancy, demand, view}),
                    std::back_inserter(sentences));
}

// What stands in the way for good, partition by partition.
Sentences obstacles(Scheduler& scheduler, const JobRequest& request, const Result<AdmittedJob>& admitted) {
  Scheduler::State& state = scheduler.state();
  if (!admitted && !admitted.error().remedy.empty()) return {admitted.error().remedy};
  const auto& applications = state.admission.applications(request.leader());
  if (!applications) return {lower_first(applications.error().cause)};

  constexpr scheduling::View idle{scheduling::View::Taken::idle};
  Sentences sentences;
  for (std::size_t at = 0; at < applications->size(); ++at) {
    const scheduling::Application& application = (*applications)[at];
    const scheduling::Demand& demand = *application.demand;
    const bool was_let_in = admitted && admitted->candidates[at].barred == PendingReason::none;
    if (const auto breach = was_let_in ? std::nullopt : state.admission.breach_of(application, request)) {
      sentences.push_back(breach->detail);
    } else if (!find_allocation(state.site, state.occupancy, demand, *demand.eligible,
                                scheduling::Moment::when_idle)) {
      add_shortage(state, demand, idle, sentences);
    } else if (demand.preferred && !application.can_choose) {
      add_shortage(state, *demand.preferred, idle, sentences);
    }
  }
  return sentences;
}

bool has_room_now(scheduling::QueueEngine& engine, const JobRequest& request, const PartitionCandidate& job,
                  const Placement& placement) {
  Scheduler& scheduler = engine.scheduler();
  if (scheduler.limits().check_start(engine.owner_of(request), job) != PendingReason::none) return false;
  Bits open = engine.unclaimed_nodes(request, job);
  // The job at the head of a queue is itself the one that keeps those nodes.
  for (const std::uint32_t own : placement.partitions) {
    if (placement.reason == PendingReason::resources) open |= scheduler.partition_nodes(own);
  }
  return scheduler.select(job, &open).has_value();
}

// "`a` fits" or "`a` and `b` have room now": the other partitions where the job would do better.
std::optional<std::string> other_partitions(scheduling::QueueEngine& engine, JobRequest request,
                                            const Placement& placement, bool needs_room_now) {
  constexpr std::size_t most_named = 4;
  Scheduler& scheduler = engine.scheduler();
  std::vector<std::string> names;
  for (std::uint32_t id = 0; id < scheduler.cluster().partitions.size() && names.size() < most_named; ++id) {
    const Partition& partition = scheduler.cluster().partitions[id];
    if (partition.state != PartitionState::up || std::ranges::count(placement.partitions, id) > 0) continue;
    request.leader().partitions = {partition.name};
    const Result<AdmittedJob> job = scheduler.admit(request);
    if (job && (needs_room_now ? has_room_now(engine, request, job->candidates.front(), placement)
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
    add_shortage(state, *job.demand, last_view(state.site, state.occupancy, *job.demand), sentences);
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
  if (could_ever_start(scheduler.state(), admitted)) return std::nullopt;
  return join(obstacles(scheduler, request, admitted), "; ");
}

std::vector<std::string> explain_placement(Placer& placer, const JobRequest& request,
                                           const Placement& placement) {
  if (placement.state == PlacementState::running) return {};
  if (std::optional<std::string> hold = hold_sentence(placement.reason)) return {std::move(*hold)};
  scheduling::QueueEngine& engine = placer.engine();
  Scheduler& scheduler = engine.scheduler();
  // A job that waits is not admitted again, as a limit on submissions would count it twice.
  const Result<AdmittedJob> admitted = placement.admitted ? *placement.admitted : scheduler.admit(request);
  if (placement.admitted) {
    for (const PartitionCandidate& job : admitted->candidates) {
      const JobOwner& owner = engine.owner_of(request);
      const PendingReason limit = scheduler.limits().check_start(owner, job);
      if (limit != PendingReason::none && limit == placement.reason)
        return {scheduler.limits().explain_wait(owner, job)};
    }
  }
  if (admitted && placement.state == PlacementState::rejected)
    return {"--dependency names a job that was not accepted before it"};
  Sentences sentences = obstacles(scheduler, request, admitted);
  const bool only_waits = could_ever_start(scheduler.state(), admitted);
  if (only_waits) {
    for (const PartitionCandidate& job : admitted->candidates)
      explain_waiting(scheduler, job, placement.reason, sentences);
  }
  if (auto others = other_partitions(engine, request, placement, only_waits))
    sentences.push_back(std::move(*others));
  return sentences;
}

}  // namespace confc
