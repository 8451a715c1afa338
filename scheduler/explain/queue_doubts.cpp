#include "scheduler/explain/queue_doubts.h"

#include <algorithm>

#include "scheduler/queue/components.h"
#include "scheduler/queue/engine.h"
#include "scheduler/queue/wait_cause.h"

namespace confc {
namespace {

constexpr std::string_view loose_order =
    "Slurm has no fixed order for jobs whose QOS outrank only some of the others";
constexpr std::string_view has_room = "backfill may start it, as there is room";
constexpr std::string_view may_preempt = "it may preempt running jobs";

}  // namespace

QueueDoubts::QueueDoubts(Placer& placer)
    : engine_(placer.engine()),
      settings_(scheduling::schedule_settings(engine_.scheduler().cluster())),
      preemption_(engine_.scheduler(), settings_),
      has_loose_order_(engine_.has_loose_order()) {
  if (!preemption_.any()) return;
  nodes_by_class_.assign(preemption_.size(), Bits(engine_.scheduler().cluster().nodes.size()));
  for (const scheduling::RunningJob* running : engine_.running_jobs().all()) {
    if (preemption_.exempt_time(*running->candidate) > 0) continue;
    for (const NodeShare& share : running->allocation.nodes)
      nodes_by_class_[preemption_.class_of(*running->candidate)].set(share.node);
  }
}

bool QueueDoubts::has_victims(const PartitionCandidate& job) const {
  return preemption_.any() &&
         std::ranges::any_of(preemption_[preemption_.class_of(job)].victims, [&](std::uint32_t victims) {
           return nodes_by_class_[victims].intersects(engine_.scheduler().eligible_nodes(job));
         });
}

std::string_view QueueDoubts::find(const JobOwner& owner, const PartitionCandidate& job) {
  Scheduler& scheduler = engine_.scheduler();
  if (job.barred != PendingReason::none || scheduling::cause_before_selection(scheduler, owner, job))
    return {};
  std::optional<Allocation> room = scheduler.try_select(job, nullptr);
  const Selection selection = room ? Selection(std::move(*room)) : tl::unexpected(PendingReason::resources);
  if (scheduling::cause_after_selection(scheduler, job, selection).limit) return {};
  if (selection) return settings_.backfill.enabled ? has_room : "";
  if (scheduler.may_fit(job) && scheduler.fails_in_layout(job))
    return "it does not fit on the nodes that Slurm picks, so Slurm may hold it or start it with less";
  return has_victims(job) ? may_preempt : "";
}

std::string_view QueueDoubts::find_for_components(std::span<const JobIndex> components) {
  if (!settings_.backfill.enabled ||
      !std::ranges::all_of(components, [&](JobIndex each) { return engine_.is_queued(each); }))
    return {};
  Scheduler& scheduler = engine_.scheduler();
  const Bits all_nodes(scheduler.cluster().nodes.size(), true);
  if (place_components(scheduler, engine_.jobs(), components, all_nodes)) return has_room;
  const bool preempts = std::ranges::any_of(components, [&](JobIndex each) {
    return has_victims(engine_.jobs()[each].admitted->candidates.front());
  });
  return preempts ? may_preempt : "";
}

std::string_view QueueDoubts::of(std::size_t job) {
  const JobIndex index = engine_.jobs().records_of(static_cast<scheduling::SubmissionId>(job)).first;
  const scheduling::JobRecord& record = engine_.jobs()[index];
  if (record.began_in_loose_order) return loose_order;
  if (!engine_.is_queued(index)) return {};
  if (record.is_component) return find_for_components(engine_.components(record.submission));
  if (engine_.is_beyond_passes(index))
    return "no pass reaches it, so squeue may show None, Priority or Resources";
  for (const PartitionCandidate& candidate : record.admitted->candidates) {
    const auto [known, is_new] = known_.try_emplace(&candidate);
    if (is_new) known->second = find(*record.owner, candidate);
    if (!known->second.empty()) return known->second;
  }
  return has_loose_order_ ? loose_order : "";
}

}  // namespace confc
