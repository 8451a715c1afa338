#include "scheduler/queue/job_life.h"

#include <algorithm>

namespace confc::scheduling {

JobLife::JobLife(const Workload& workload, const ScheduleSettings& settings, Scheduler& scheduler,
                 RunningJobs& running_jobs, WaitingQueue& queue, PowerManager& power, Ledger& ledger)
    : workload_(workload),
      settings_(settings),
      scheduler_(scheduler),
      running_jobs_(running_jobs),
      queue_(queue),
      power_(power),
      ledger_(ledger),
      dependencies_(workload),
      courses_(workload.jobs.size()) {
  admissions_.reserve(workload.kinds.size());
  for (const JobKind& kind : workload.kinds)
    admissions_.push_back(scheduler.admit(workload.request_of(kind)));
}

bool JobLife::advance(SimTime now) {
  now_ = now;
  bool changed = false;
  while (next_event() <= now) {
    const Event event = events_.top();
    events_.pop();
    changed |= handle(event);
  }
  if (changed) ledger_.outcome().end = now;
  return changed;
}

// An event is left in place when a job's course changes, so each is checked against the job as it is now.
bool JobLife::handle(const Event& event) {
  const JobIndex job = event.job;
  const JobStatus state = ledger_[job].state;
  if (has_ended(state)) return false;
  switch (event.kind) {
    case Event::Cause::end:
      if (courses_[job].due_end != now_) return false;
      courses_[job].ending == JobStatus::preempted ? evict(job) : end(job, courses_[job].ending);
      break;
    case Event::Cause::cancel:
      end(job, JobStatus::cancelled);
      break;
    case Event::Cause::booted:
      if (state != JobStatus::configuring || running_jobs_.find(job)->start != now_) return false;
      begin_running(job);
      break;
    case Event::Cause::begin:
      enqueue(job);
      break;
  }
  return true;
}

void JobLife::reject(const JobGroup& group, std::string_view reason) {
  const Cluster& cluster = scheduler_.cluster();
  const auto& names = workload_.resources_of(group.first).partitions;
  const Partition* partition = names.empty() ? cluster.default_partition() : cluster.find_partition(names[0]);
  for (JobIndex job = group.first; job < group.first + group.count; ++job) {
    ledger_[job].state = JobStatus::rejected;
    if (partition != nullptr)
      ledger_[job].partition = static_cast<std::uint32_t>(partition - cluster.partitions.data());
    ledger_.set_reason(job, reason);
  }
}

void JobLife::submit(std::uint32_t index) {
  const JobGroup& group = workload_.groups[index];
  ledger_.outcome().end = now_;
  const Result<AdmittedJob>& admission = admissions_[workload_.jobs[group.first].kind];
  if (!admission) return reject(group, admission.error().cause);
  if (!dependencies_.can_submit(index)) return reject(group, "Job dependency problem");
  const auto verdict = dependencies_.submit(index);
  for (JobIndex job = group.first; job < group.first + group.count; ++job) {
    courses_[job].order = submitted_++;
    ledger_[job].state = JobStatus::pending;
    ledger_[job].partition = admission->candidates.front().partition;
    ledger_[job].time_limit = limit_seconds(admission->candidates.front().time_limit);
    if (verdict == DependencyTracker::DependencyState::waits)
      ledger_.set_reason(job, to_string(PendingReason::dependency));
    if (workload_.jobs[job].cancel != never)
      events_.push({workload_.jobs[job].cancel, Event::Cause::cancel, job});
  }
  if (verdict != DependencyTracker::DependencyState::waits) settle(index, verdict);
}

void JobLife::settle(std::uint32_t index, DependencyTracker::DependencyState verdict) {
  const JobGroup& group = workload_.groups[index];
  const bool failed = verdict == DependencyTracker::DependencyState::failed;
  if (!failed && group.max_running != 0)
    next_task_[index] = group.first + std::min(group.max_running, group.count);
  for (JobIndex job = group.first; job < group.first + group.count; ++job) {
    if (has_ended(ledger_[job].state)) continue;
    if (failed) {
      if (settings_.cancel_on_failed_dependency) end(job, JobStatus::cancelled);
      ledger_.set_reason(job, "DependencyNeverSatisfied");
    } else if (group.max_running != 0 && job - group.first >= group.max_running) {
      ledger_.set_reason(job, to_string(PendingReason::array_task_limit));
    } else {
      enqueue(job);
    }
  }
}

void JobLife::enqueue(JobIndex job) {
  const AdmittedJob& admitted = *admissions_[workload_.jobs[job].kind];
  const bool is_barred =
      std::ranges::count(admitted.candidates, PendingReason::none, &PartitionCandidate::barred) == 0;
  if (kind_of(job).hold) return ledger_.set_reason(job, to_string(PendingReason::held));
  if (is_barred) return ledger_.set_reason(job, to_string(admitted.candidates.back().barred));
  if (workload_.jobs[job].begin > now_) {
    events_.push({workload_.jobs[job].begin, Event::Cause::begin, job});
    return ledger_.set_reason(job, to_string(PendingReason::begin_time));
  }
  ledger_[job].reason = 0;
  queue_.add(job, courses_[job].order, admitted, kind_of(job).nice);
}

bool JobLife::queue_released() {
  bool any = false;
  for (auto settled = dependencies_.take_settled(); !settled.empty();
       settled = dependencies_.take_settled()) {
    for (const auto& [group, verdict] : settled) settle(group, verdict);
    any = true;
  }
  for (const JobIndex job : std::exchange(released_, {})) {
    if (!has_ended(ledger_[job].state)) enqueue(job);
    any = true;
  }
  return any;
}

void JobLife::start(JobIndex job, const PartitionCandidate& candidate, Allocation allocation) {
  queue_.remove(job);
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::configuring;
  record.partition = candidate.partition;
  record.time_limit = limit_seconds(candidate.time_limit);
  record.reason = 0;
  ledger_.outcome().end = now_;
  ledger_.open_tenure(job, allocation, now_);
  const SimTime ready = power_.wake(allocation, now_);
  running_jobs_.add(
      {job, courses_[job].order, std::move(allocation), ready, std::min(ready + record.time_limit, never)});
  if (ready == now_) return begin_running(job);
  events_.push({ready, Event::Cause::booted, job});
}

void JobLife::begin_running(JobIndex job) {
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::running;
  record.start = now_;
  record.first_start = std::min(record.first_start, now_);
  note_begun(job);
  plan_end(job, now_);
}

void JobLife::note_begun(JobIndex job) {
  if (!std::exchange(courses_[job].begun, true)) dependencies_.job_began(workload_.jobs[job].group);
}

void JobLife::plan_end(JobIndex job, SimTime from) {
  const JobOutcome& record = ledger_[job];
  const SimTime allowed = record.time_limit + settings_.partitions[record.partition].over_time;
  const SimTime wanted = workload_.jobs[job].runs == never ? record.time_limit : workload_.jobs[job].runs;
  if (wanted == never) return;
  const SimTime end = from + std::min(wanted, allowed) - record.time_used;
  // A job that was preempted while its nodes booted may have to go sooner.
  if (end >= courses_[job].due_end) return;
  courses_[job].due_end = end;
  courses_[job].ending = wanted > allowed ? JobStatus::timeout : JobStatus::completed;
  events_.push({end, Event::Cause::end, job});
}

void JobLife::vacate(JobIndex job) {
  courses_[job].due_end = never;
  const RunningJob* running = running_jobs_.find(job);
  if (running == nullptr) return;
  const auto nodes = running->allocation.node_ids();
  ledger_.close_tenure(job, now_);
  running_jobs_.remove(job);
  for (const NodeId node : nodes) power_.left(node, now_);
}

void JobLife::end(JobIndex job, JobStatus state) {
  queue_.remove(job);
  vacate(job);
  ledger_[job].state = state;
  ledger_[job].end = now_;
  ledger_[job].reason = 0;
  note_begun(job);
  const std::uint32_t index = workload_.jobs[job].group;
  dependencies_.job_ended(index, state == JobStatus::completed);
  const JobGroup& group = workload_.groups[index];
  if (group.max_running == 0) return;
  if (const auto next = next_task_.find(index);
      next != next_task_.end() && next->second < group.first + group.count) {
    released_.push_back(next->second++);
  }
}

void JobLife::evict(JobIndex job) {
  JobOutcome& record = ledger_[job];
  ++record.preemptions;
  const bool requeues = settings_.partitions[record.partition].preempt_mode == PreemptMode::requeue &&
                        kind_of(job).requeue.value_or(settings_.requeue_by_default);
  if (!requeues) return end(job, JobStatus::preempted);
  vacate(job);
  record.state = JobStatus::pending;
  record.start = never;
  record.time_used = 0;
  record.tenure = no_index;
  ledger_.set_reason(job, to_string(PendingReason::begin_time));
  events_.push({now_ + settings_.requeue_delay, Event::Cause::begin, job});
}

bool JobLife::preempt(JobIndex job) {
  JobOutcome& record = ledger_[job];
  const PartitionSettings& partition = settings_.partitions[record.partition];
  if (partition.preempt_mode == PreemptMode::suspend) {
    ledger_.close_tenure(job, now_);
    running_jobs_.suspend(job);
    courses_[job].due_end = never;
    record.state = JobStatus::suspended;
    ++record.preemptions;
    return true;
  }
  if (partition.grace_time == 0) {
    evict(job);
    return true;
  }
  if (const SimTime end = now_ + partition.grace_time; end < courses_[job].due_end) {
    courses_[job].due_end = end;
    courses_[job].ending = JobStatus::preempted;
    events_.push({end, Event::Cause::end, job});
  }
  return false;
}

void JobLife::resume_suspended() {
  for (auto next = running_jobs_.suspended().begin(); next != running_jobs_.suspended().end();) {
    const RunningJob& running = *(next++)->second;
    if (!scheduler_.can_resume(running.allocation)) continue;
    JobOutcome& record = ledger_[running.job];
    running_jobs_.resume(running.job, std::min(now_ + record.time_limit - record.time_used, never));
    ledger_.open_tenure(running.job, running.allocation, now_);
    if (record.start != never) {
      record.state = JobStatus::running;
      plan_end(running.job, now_);
    } else if (running.start > now_) {
      record.state = JobStatus::configuring;
    } else {
      begin_running(running.job);
    }
  }
}

}  // namespace confc::scheduling
