#include "scheduler/simulate/place.h"

#include <algorithm>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/accounting/unknown.h"
#include "scheduler/job/array.h"
#include "scheduler/queue/engine.h"

namespace confc {
namespace {

using scheduling::QueueEngine;

scheduling::ScheduleSettings timeless_settings(const Cluster& cluster) {
  scheduling::ScheduleSettings settings = scheduling::schedule_settings(cluster);
  settings.backfill.enabled = false;
  settings.boot_time.reset();
  settings.records_tenures = false;
  // Slurm would reach the jobs beyond default_queue_depth within sched_interval.
  settings.queue_depth = scheduling::whole_queue;
  settings.preempts = false;
  return settings;
}

Placement waiting(const QueueEngine& engine, JobIndex job, const Cluster& cluster) {
  const scheduling::JobRecord& record = engine.jobs()[job];
  const std::vector<PartitionCandidate>& candidates = record.admitted->candidates;
  Placement placement{.state = PlacementState::pending,
                      .reason = engine.reason_of(job),
                      .time_limit = candidates.front().time_limit,
                      .admitted = record.admitted,
                      .task_count = record.tasks,
                      .reason_text = engine.reason_text_of(job)};
  for (const PartitionCandidate& candidate : candidates) {
    if (std::ranges::count(placement.partitions, candidate.partition) == 0)
      placement.partitions.push_back(candidate.partition);
  }
  if (cluster.plugins.priority == PriorityPlugin::multifactor)
    placement.priority = engine.priority_of(job, candidates.front()).total;
  return placement;
}

Placement placement_of(QueueEngine& engine, JobIndex job, std::uint32_t first_task) {
  const scheduling::JobRecord& record = engine.jobs()[job];
  if (!record.admitted) return {.rejection = engine.refusal_of(job)};
  const scheduling::RunningJob* running = engine.running(job);
  Placement placement = running ? Placement{.state = PlacementState::running,
                                            .partitions = {running->allocation.partition},
                                            .time_limit = running->candidate->time_limit,
                                            .allocation = running->allocation}
                                : waiting(engine, job, engine.scheduler().cluster());
  placement.first_task = first_task;
  if (const scheduling::JobCharge* charge =
          (running ? *running->candidate : record.admitted->candidates.front()).charge) {
    placement.account = charge->account;
    placement.qos = charge->qos ? charge->qos->name() : charge->owner->qos;
  }
  placement.assumptions = assumptions_about(engine.scheduler().policy(), *record.admitted);
  return placement;
}

JobIndex record_of(const QueueEngine& engine, std::size_t job) {
  return engine.jobs().records_of(static_cast<scheduling::SubmissionId>(job)).first;
}

}  // namespace

Placer::Placer(Scheduler& scheduler, scheduling::FactorKinds factors)
    : engine_(std::make_unique<QueueEngine>(scheduler, timeless_settings(scheduler.cluster()), factors)) {}

Placer::~Placer() = default;

void Placer::reserve(std::size_t jobs) { engine_->reserve(jobs, jobs); }

std::size_t Placer::submit(const JobRequest& request) {
  const scheduling::SubmissionId id = engine_->enrol();
  const std::uint64_t max_size =
      request.array ? engine_->scheduler().cluster().config->number("MaxArraySize") : 0;
  const Result<void> accepted =
      engine_->submit(id, request, {.tasks_per_record = task_count(request.array, max_size)});
  if (!accepted && !accepted.error().remedy.empty()) rejection_details_.emplace(id, accepted.error().remedy);
  return id;
}

std::size_t Placer::skip() { return engine_->enrol(); }

bool Placer::is_rejected(std::size_t job) const {
  return !engine_->jobs()[record_of(*engine_, job)].admitted;
}

bool Placer::runs_whole(std::size_t job) const {
  return engine_->running(record_of(*engine_, job)) != nullptr;
}

const Allocation& Placer::first_allocation(std::size_t job) const {
  const std::span<const JobIndex> tasks = engine_->split_tasks(static_cast<scheduling::SubmissionId>(job));
  const scheduling::RunningJob* running =
      engine_->running(tasks.empty() ? record_of(*engine_, job) : tasks.front());
  return running ? running->allocation : no_allocation;
}

std::vector<Placement> Placer::placements(std::size_t job) const {
  engine_->refresh_reasons();
  std::vector<Placement> parts;
  for (const JobIndex component : engine_->components(static_cast<scheduling::SubmissionId>(job))) {
    parts.push_back(placement_of(*engine_, component, 0));
    parts.back().component = static_cast<std::uint32_t>(parts.size() - 1);
  }
  if (!parts.empty()) return parts;
  std::uint32_t task = 0;
  for (const JobIndex started : engine_->split_tasks(static_cast<scheduling::SubmissionId>(job)))
    parts.push_back(placement_of(*engine_, started, task++));
  parts.push_back(placement_of(*engine_, record_of(*engine_, job), task));
  if (const auto detail = rejection_details_.find(job); detail != rejection_details_.end())
    parts.back().rejection_detail = detail->second;
  return parts;
}

}  // namespace confc
