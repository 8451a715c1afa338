#include "scheduler/explain/why.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/explain/policy_obstacle.h"
#include "scheduler/explain/shortage.h"
#include "scheduler/queue/engine.h"
#include "scheduler/scheduler_state.h"
#include "scheduler/select/search.h"

namespace confc {
namespace {

using scheduling::lasting_obstacle;
using scheduling::limit_holding;
using scheduling::limit_named;
using scheduling::present_obstacle;
using scheduling::reservations_in_the_way;
using Sentences = std::vector<std::string>;

std::string lower_first(std::string text) {
  if (!text.empty()) text.replace(0, 1, to_lower(text.substr(0, 1)));
  return text;
}

bool could_ever_start(Scheduler& scheduler, const PartitionCandidate& job) {
  const bool only_waits = job.barred == PendingReason::none || job.barred == PendingReason::partition_down;
  Scheduler::State& state = scheduler.state();
  return only_waits && !lasting_obstacle(scheduler, job) &&
         find_allocation(state.site, state.occupancy, *job.demand, *job.demand->eligible,
                         scheduling::Moment::when_idle);
}

bool could_ever_start(Scheduler& scheduler, const Result<AdmittedJob>& admitted) {
  return admitted && std::ranges::any_of(admitted->candidates, [&](const PartitionCandidate& job) {
           return could_ever_start(scheduler, job);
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
    if (auto lasting = admitted ? lasting_obstacle(scheduler, admitted->candidates[at]) : std::nullopt) {
      sentences.push_back(std::move(*lasting));
    } else if (const auto breach =
                   was_let_in ? std::nullopt : state.admission.breach_of(application, request)) {
      sentences.push_back(breach->detail);
    } else if (!find_allocation(state.site, state.occupancy, demand, *demand.eligible,
                                scheduling::Moment::when_idle)) {
      add_shortage(state, demand, idle, sentences);
    } else if (demand.preferred && !application.can_choose) {
      add_shortage(state, *demand.preferred, idle, sentences);
    }
  }
  if (admitted && admitted->lacks_size)
    sentences.push_back(scheduling::lack_of_size(applications->front().demand->rules->partition->name));
  return sentences;
}

bool has_room_now(scheduling::QueueEngine& engine, const JobRequest& request, const PartitionCandidate& job,
                  const Placement& placement) {
  Scheduler& scheduler = engine.scheduler();
  if (scheduler.limits().check_start(engine.owner_of(request), job) != PendingReason::none ||
      limit_holding(scheduler, job))
    return false;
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
                               : could_ever_start(scheduler, job->candidates.front()))) {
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

void explain_waiting(scheduling::QueueEngine& engine, const JobRequest& request,
                     const PartitionCandidate& job, bool names_jobs_ahead, Sentences& sentences) {
  Scheduler& scheduler = engine.scheduler();
  Scheduler::State& state = scheduler.state();
  const Partition& partition = scheduler.cluster().partitions[job.partition];
  const JobOwner& owner = engine.owner_of(request);
  if (job.barred == PendingReason::partition_down)
    return sentences.push_back(
        fmt::format("`{}` has State=DOWN, so it takes jobs but starts none", partition.name));
  if (job.barred != PendingReason::none || lasting_obstacle(scheduler, job)) return;
  if (job.demand->names_foreign_node()) {
    return sentences.push_back(fmt::format(
        "Slurm still tries it in `{}`, which keeps the nodes of -w from it in the partitions after that; "
        "there only backfill starts it",
        partition.name));
  }
  if (auto present = present_obstacle(scheduler, owner, job)) return sentences.push_back(std::move(*present));
  if (scheduler.limits().check_start(owner, job) != PendingReason::none)
    return sentences.push_back(scheduler.limits().explain_wait(owner, job));
  if (scheduler.select(job)) {
    return sentences.push_back(
        fmt::format("it would fit in `{}` now, but those nodes are kept for a job that waits ahead of it; "
                    "backfill may start it sooner",
                    partition.name));
  }
  if (names_jobs_ahead) sentences.push_back(fmt::format("an earlier job waits in `{}`", partition.name));
  const Sentences reserved = reservations_in_the_way(scheduler, job);
  sentences.insert(sentences.end(), reserved.begin(), reserved.end());
  const scheduling::View view = last_view(state.site, state.occupancy, *job.demand);
  const Bits usable = *job.demand->eligible & state.occupancy.usable;
  if (reserved.empty() ||
      !find_allocation(state.site, state.occupancy, *job.demand, usable, scheduling::Moment::now))
    add_shortage(state, *job.demand, view, sentences);
}

// Each QOS and reservation that a job may use gives it one more candidate, of which many say the same.
Sentences explain_admitted(scheduling::QueueEngine& engine, const JobRequest& request,
                           const Result<AdmittedJob>& admitted, bool names_jobs_ahead) {
  Sentences all = obstacles(engine.scheduler(), request, admitted);
  if (could_ever_start(engine.scheduler(), admitted)) {
    for (const PartitionCandidate& job : admitted->candidates) {
      if (!job.is_attracted) explain_waiting(engine, request, job, names_jobs_ahead, all);
    }
  }
  Sentences distinct;
  for (std::string& sentence : all) {
    if (std::ranges::count(distinct, sentence) == 0) distinct.push_back(std::move(sentence));
  }
  return distinct;
}

// A job may break several limits. The one that its reason names comes first.
void lead_with_named_limit(Scheduler& scheduler, const AdmittedJob& admitted, std::string_view reason,
                           Sentences& sentences) {
  const auto named = limit_named(scheduler, admitted, reason);
  if (!named) return;
  std::string sentence = named->text.sentence;
  for (const PartitionCandidate& job : admitted.candidates) {
    if (scheduler.checks().for_good(job).limit == named->limit)
      sentence = lasting_obstacle(scheduler, job).value_or(sentence);
  }
  std::erase(sentences, sentence);
  sentences.insert(sentences.begin(), std::move(sentence));
}

}  // namespace

std::optional<std::string> why_never(Scheduler& scheduler, const JobRequest& request) {
  const Result<AdmittedJob> admitted = scheduler.admit(request);
  if (could_ever_start(scheduler, admitted)) return std::nullopt;
  return join(obstacles(scheduler, request, admitted), "; ");
}

std::vector<std::string> explain_pending(scheduling::QueueEngine& engine, const JobRequest& request,
                                         const AdmittedJob& admitted, std::string_view reason) {
  Sentences sentences = explain_admitted(engine, request, admitted, false);
  lead_with_named_limit(engine.scheduler(), admitted, reason, sentences);
  return sentences;
}

std::vector<std::string> explain_placement(Placer& placer, const JobRequest& whole,
                                           const Placement& placement) {
  if (placement.state == PlacementState::running) return {};
  if (std::optional<std::string> hold = hold_sentence(placement.reason)) return {std::move(*hold)};
  // Admitting it again, after later jobs, might find another limit.
  if (!placement.rejection_detail.empty() &&
      placement.rejection.find("accounting/QOS policy") != std::string::npos)
    return {std::string(placement.rejection_detail)};
  scheduling::QueueEngine& engine = placer.engine();
  Scheduler& scheduler = engine.scheduler();
  // A heterogeneous job is rejected for the first of its components that is.
  std::size_t component = placement.component;
  while (!placement.admitted && component + 1 < whole.components.size() &&
         scheduler.admit(whole.component(component)))
    ++component;
  const JobRequest request = whole.components.size() > 1 ? whole.component(component) : whole;
  // A job that waits is not admitted again, as a limit on submissions would count it twice.
  const Result<AdmittedJob> admitted = placement.admitted ? *placement.admitted : scheduler.admit(request);
  if (admitted && placement.state == PlacementState::rejected) {
    return {placement.rejection == "Job dependency problem"
                ? "--dependency names a job that was not accepted before it"
                : lower_first(placement.rejection)};
  }
  Sentences sentences =
      explain_admitted(engine, request, admitted, placement.reason == PendingReason::priority);
  if (placement.reason == PendingReason::accounting_policy)
    lead_with_named_limit(scheduler, *admitted, placement.reason_text, sentences);
  if (auto others = other_partitions(engine, request, placement, could_ever_start(scheduler, admitted)))
    sentences.push_back(std::move(*others));
  return sentences;
}

}  // namespace confc
