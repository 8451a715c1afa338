#include "scheduler/simulate/place.h"

#include <algorithm>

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
  for (auto& partition : settings.partitions) partition.preempt_action = PreemptAction::off;
  return settings;
}

Placement placement_of(const QueueEngine& engine, JobIndex job, std::uint32_t first_task) {
  const scheduling::JobRecord& record = engine.jobs()[job];
  if (!record.admitted) return {.rejection = engine.refusal_of(job)};
  const std::vector<PartitionCandidate>& candidates = record.admitted->candidates;
  if (const scheduling::RunningJob* running = engine.running(job)) {
    const std::uint32_t partition = running->allocation.partition;
    const auto chosen = std::ranges::find(candidates, partition, &PartitionCandidate::partition);
    return {.state = PlacementState::running,
            .partitions = {partition},
            .time_limit = (chosen == candidates.end() ? candidates.front() : *chosen).time_limit,
            .allocation = running->allocation,
            .first_task = first_task};
  }
  Placement placement{.state = PlacementState::pending,
                      .reason = engine.reason_of(job),
                      .time_limit = candidates.front().time_limit,
                      .admitted = record.admitted,
                      .first_task = first_task,
                      .task_count = record.tasks};
  for (const PartitionCandidate& candidate : candidates) placement.partitions.push_back(candidate.partition);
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
  // A refusal is in the job's placement.
  static_cast<void>(engine_->submit(id, request, {.tasks_per_record = task_count(request.array, max_size)}));
  return id;
}

std::size_t Placer::skip() { return engine_->enrol(); }

bool Placer::is_rejected(std::size_t job) const {
  return !engine_->jobs()[record_of(*engine_, job)].admitted;
}

std::vector<Placement> Placer::placements(std::size_t job) const {
  std::vector<Placement> parts;
  std::uint32_t task = 0;
  for (const JobIndex started : engine_->split_tasks(static_cast<scheduling::SubmissionId>(job)))
    parts.push_back(placement_of(*engine_, started, task++));
  parts.push_back(placement_of(*engine_, record_of(*engine_, job), task));
  return parts;
}

}  // namespace confc
