#include <algorithm>
#include <utility>

#include "scheduler/accounting/charge.h"
#include "scheduler/queue/job_life.h"

// JobLife: how a job comes to be known.
namespace confc::scheduling {

tl::unexpected<Error> JobLife::reject(SubmissionId id, const JobRequest& request, Error error) {
  const Cluster& cluster = scheduler_.cluster();
  const auto& names = request.leader().partitions;
  const Partition* partition = names.empty() ? cluster.default_partition() : cluster.find_partition(names[0]);
  const RecordRange records = jobs_.records_of(id);
  for (JobIndex job = records.first; job < records.end(); ++job) {
    ledger_[job].state = JobStatus::rejected;
    if (partition != nullptr)
      ledger_[job].partition = static_cast<std::uint32_t>(partition - cluster.partitions.data());
    ledger_.set_reason(job, error.cause);
  }
  return fail(std::move(error));
}

void JobLife::accept(JobIndex job, const JobRequest& request, const JobCourse& course,
                     const AdmittedJob* admitted) {
  const JobCharge* charge = admitted->candidates.front().charge;
  jobs_[job] = {
      .admitted = admitted,
      .owner = charge ? charge->owner : jobs_.intern(request.owner),
      .submitted = now_ - course.waited,
      .begin = now_ + static_cast<SimTime>(request.begin),
      .runs = course.runs,
      .submission = jobs_[job].submission,
      .order = accepted_++,
      .tasks = course.tasks_per_record,
      .time_min = static_cast<std::uint32_t>(std::min<std::uint64_t>(request.time_min.value_or(~0U), ~0U)),
      .nice = static_cast<std::int32_t>(request.nice),
      .hold = request.hold || request.priority == 0U ? PendingReason::held : course.stuck_on,
      .may_requeue = request.requeue.value_or(settings_.requeue_by_default),
      .is_task = request.array.has_value()};
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::pending;
  record.partition = admitted->candidates.front().partition;
  record.time_limit = limit_seconds(admitted->candidates.front().time_limit);
  if (course.cancel != never) events_.insert({course.cancel, JobTimer::Cause::cancel, job});
  announce(Milestone::submitted, job);
}

Result<void> JobLife::submit(SubmissionId id, const JobRequest& request, const JobCourse& course) {
  ledger_.outcome().end = now_;
  if (request.components.size() > 1) return submit_components(id, request, course);
  const RecordRange records = jobs_.records_of(id);
  Result<AdmittedJob> admission = scheduler_.admit(
      request, {.tasks = records.count * course.tasks_per_record, .is_accepted = course.is_accepted});
  if (!admission) return reject(id, request, std::move(admission.error()));
  if (!dependencies_.can_submit(request)) return reject(id, request, {.cause = "Job dependency problem"});

  const AdmittedJob* admitted = jobs_.intern(std::move(*admission));
  const DependencyState state = dependencies_.submit(id, request, records.count * course.tasks_per_record);
  if (request.array && request.array->max_running != 0) arrays_[id].max_running = request.array->max_running;
  for (JobIndex job = records.first; job < records.end(); ++job) {
    accept(job, request, course, admitted);
    if (state == DependencyState::waits)
      keep_out(job, request.hold ? PendingReason::held : PendingReason::dependency);
  }
  if (state != DependencyState::waits) settle(id, state, now_ - course.waited);
  return {};
}

// Each component is a job of its own to slurmctld, which rejects all of them if it rejects one.
Result<void> JobLife::submit_components(SubmissionId id, const JobRequest& request, const JobCourse& course) {
  if (scheduler_.cluster().plugins.scheduler != SchedulerPlugin::backfill) {
    return reject(id, request,
                  {.cause = "Requested operation not supported on this system",
                   .remedy = "only sched/backfill starts heterogeneous jobs"});
  }
  if (request.array) {
    return reject(
        id, request,
        {.cause = "Invalid job array specification", .remedy = "a heterogeneous job cannot be an array"});
  }
  std::vector<JobRequest> parts;
  std::vector<const AdmittedJob*> admitted;
  for (std::uint32_t at = 0; at < request.components.size(); ++at) {
    const JobRequest& part = parts.emplace_back(request.component(at));
    if (at > 0 && !part.leader().licenses.empty()) {
      return reject(id, request,
                    {.cause = "Invalid license specification",
                     .remedy = "only the first component may ask for licenses"});
    }
    Result<AdmittedJob> admission =
        scheduler_.admit(part, {.tasks = at + 1, .is_accepted = course.is_accepted});
    if (!admission) return reject(id, request, std::move(admission.error()));
    admitted.push_back(jobs_.intern(std::move(*admission)));
  }
  if (!dependencies_.can_submit(request)) return reject(id, request, {.cause = "Job dependency problem"});

  const DependencyState state = dependencies_.submit(id, request, static_cast<std::uint32_t>(parts.size()));
  std::vector<JobIndex>& components = components_[id];
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const JobIndex job = at == 0 ? jobs_.records_of(id).first : jobs_.add({.submission = id});
    ledger_.outcome().jobs.resize(jobs_.size());
    accept(job, parts[at], course, admitted[at]);
    jobs_[job].is_component = true;
    components.push_back(job);
    if (state == DependencyState::waits)
      keep_out(job, request.hold ? PendingReason::held : PendingReason::dependency);
  }
  if (state != DependencyState::waits) settle(id, state, now_ - course.waited);
  return {};
}

std::span<const JobIndex> JobLife::components(SubmissionId id) const {
  const auto found = components_.find(id);
  return found == components_.end() ? std::span<const JobIndex>() : found->second;
}

const PartitionCandidate& JobLife::candidate_in(JobIndex job, std::uint32_t partition) const {
  const std::vector<PartitionCandidate>& candidates = jobs_[job].admitted->candidates;
  const auto found = std::ranges::find(candidates, partition, &PartitionCandidate::partition);
  return found == candidates.end() ? candidates.front() : *found;
}

void JobLife::adopt_running(SubmissionId id, const JobRequest& request, Allocation allocation, SimTime ran) {
  const JobIndex job = jobs_.records_of(id).first;
  const std::uint64_t minutes = request.time_limit.value_or(unlimited);
  AdmittedJob admitted{{scheduler_.running_candidate(request, allocation.partition)}};
  // Only a job that may be requeued needs nodes again.
  const PreemptionRules& rules = running_jobs_.preemption();
  if (rules[rules.class_of(admitted.candidates.front())].action == PreemptAction::requeue) {
    Result<AdmittedJob> anew = scheduler_.admit(request, {.is_accepted = true});
    if (anew && anew->candidates.front().partition == allocation.partition) admitted = std::move(*anew);
  }
  dependencies_.submit(id, request, 1);
  accept(job, request, {}, jobs_.intern(std::move(admitted)));
  ledger_[job].time_used = std::min(ran, limit_seconds(minutes));
  occupy(job, jobs_[job].admitted->candidates.front(), minutes, std::move(allocation));
}

JobIndex JobLife::adopt_task(SubmissionId id, std::uint64_t minutes, Allocation allocation, SimTime ran) {
  const JobIndex job = split_task(jobs_.records_of(id).first);
  ledger_[job].time_used = std::min(ran, limit_seconds(minutes));
  const PartitionCandidate& candidate = candidate_in(job, allocation.partition);
  occupy(job, candidate, minutes, std::move(allocation));
  return job;
}

}  // namespace confc::scheduling
