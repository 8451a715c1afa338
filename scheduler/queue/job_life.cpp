#include "scheduler/queue/job_life.h"

#include <algorithm>
#include <utility>

#include "scheduler/admission/limit_set.h"

namespace confc::scheduling {

JobLife::JobLife(JobTable& jobs, const ScheduleSettings& settings, Scheduler& scheduler,
                 Priorities& priorities, RunningJobs& running_jobs, WaitingQueue& queue, PowerManager& power,
                 Ledger& ledger)
    : jobs_(jobs),
      settings_(settings),
      scheduler_(scheduler),
      priorities_(priorities),
      running_jobs_(running_jobs),
      queue_(queue),
      power_(power),
      ledger_(ledger) {}

void JobLife::reserve(std::size_t submissions, std::size_t records) {
  jobs_.reserve(submissions);
  dependencies_.reserve(submissions);
  ledger_.outcome().jobs.reserve(records);
  if (settings_.records_tenures) ledger_.outcome().tenures.reserve(records);
}

SubmissionId JobLife::enrol(std::uint32_t records) {
  const SubmissionId id = jobs_.enrol(records);

  ledger_.outcome().jobs.resize(jobs_.size());
  return id;
}

void JobLife::announce(Milestone milestone, JobIndex job, const Allocation* allocation) {
  const JobNews news{milestone, now_, *jobs_[job].owner, jobs_[job].tasks, allocation};
  scheduler_.limits().observe(news);
  priorities_.observe(news);
}

bool JobLife::advance(SimTime now) {
  now_ = now;
  bool changed = false;
  while (next_event() <= now) {
    const JobTimer timer = events_.top();
    events_.pop();
    changed |= handle(timer);
  }
  if (changed) ledger_.outcome().end = now;
  return changed;
}

// A timer is left in place when a job's course changes, so each is checked against the job as it is now.
bool JobLife::handle(const JobTimer& timer) {
  const JobIndex job = timer.job;
  const JobStatus state = ledger_[job].state;
  if (has_ended(state)) return false;
  switch (timer.cause) {
    case JobTimer::Cause::end:
      if (jobs_[job].due_end != now_) return false;
      jobs_[job].ending == JobStatus::preempted ? evict(job) : end(job, jobs_[job].ending);
      break;
    case JobTimer::Cause::cancel:
      for (const JobIndex task : split_tasks(jobs_[job].submission)) {
        if (!has_ended(ledger_[task].state)) end(task, JobStatus::cancelled);
      }
      end(job, JobStatus::cancelled);
      break;
    case JobTimer::Cause::booted:
      if (state != JobStatus::configuring || running_jobs_.find(job)->start != now_) return false;
      begin_running(job);
      break;
    case JobTimer::Cause::begin:
      enqueue(job, now_);
      return queue_.contains(job);
  }
  return true;
}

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
  jobs_[job] = {.admitted = admitted,
                .owner = jobs_.intern(request.owner),
                .begin = now_ + static_cast<SimTime>(request.begin),
                .runs = course.runs,
                .submission = jobs_[job].submission,
                .order = accepted_++,
                .tasks = course.tasks_per_record,
                .nice = static_cast<std::int32_t>(request.nice),
                .hold = request.hold ? PendingReason::held : course.stuck_on,
                .may_requeue = request.requeue.value_or(settings_.requeue_by_default)};
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::pending;
  record.partition = admitted->candidates.front().partition;
  record.time_limit = limit_seconds(admitted->candidates.front().time_limit);
  if (course.cancel != never) events_.push({course.cancel, JobTimer::Cause::cancel, job});
  announce(Milestone::submitted, job);
}

Result<void> JobLife::submit(SubmissionId id, const JobRequest& request, const JobCourse& course) {
  ledger_.outcome().end = now_;
  Result<AdmittedJob> admission = scheduler_.admit(request);
  if (!admission) return reject(id, request, std::move(admission.error()));
  if (!dependencies_.can_submit(request)) return reject(id, request, {.cause = "Job dependency problem"});

  const RecordRange records = jobs_.records_of(id);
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

void JobLife::adopt_running(SubmissionId id, const JobRequest& request, Allocation allocation, SimTime ran) {
  const JobIndex job = jobs_.records_of(id).first;
  const std::uint64_t minutes = request.time_limit.value_or(unlimited);
  const AdmittedJob barred{{{.partition = allocation.partition,
                             .time_limit = minutes,
                             .barred = PendingReason::partition_config}}};
  dependencies_.submit(id, request, 1);
  accept(job, request, {}, jobs_.intern(scheduler_.admit(request).value_or(barred)));
  ledger_[job].time_used = std::min(ran, limit_seconds(minutes));
  occupy(job, minutes, std::move(allocation));
}

void JobLife::settle(SubmissionId id, DependencyState state, SimTime since) {
  const RecordRange records = jobs_.records_of(id);
  const bool failed = state == DependencyState::failed;
  JobIndex first_held = records.end();
  if (const auto array = arrays_.find(id); !failed && array != arrays_.end())
    first_held = array->second.next = records.first + std::min(array->second.max_running, records.count);
  for (JobIndex job = records.first; job < records.end(); ++job) {
    if (has_ended(ledger_[job].state)) continue;
    if (failed) {
      if (settings_.cancel_on_failed_dependency) end(job, JobStatus::cancelled);
      keep_out(job, PendingReason::dependency_never_satisfied);
    } else if (job >= first_held) {
      keep_out(job, PendingReason::array_task_limit);
    } else {
      enqueue(job, since);
    }
  }
}

void JobLife::keep_out(JobIndex job, PendingReason reason) {
  jobs_[job].reason = reason;
  ledger_.set_reason(job, to_string(reason));
}

void JobLife::enqueue(JobIndex job, SimTime since) {
  JobRecord& record = jobs_[job];
  if (record.hold != PendingReason::none) return keep_out(job, record.hold);
  if (record.begin > now_) {
    events_.push({record.begin, JobTimer::Cause::begin, job});
    return keep_out(job, PendingReason::begin_time);
  }
  const std::vector<PartitionCandidate>& candidates = record.admitted->candidates;
  const auto open = std::ranges::find(candidates, PendingReason::none, &PartitionCandidate::barred);
  const PendingReason last_bar = candidates.back().barred;
  if (open == candidates.end()) return keep_out(job, last_bar);

  // With -p a,b squeue shows a limit that the job breaks in b, until the scheduler has tried it in a.
  record.reason = last_bar == PendingReason::bad_constraints ? PendingReason::none : last_bar;
  if (scheduler_.names_node_outside(*open, scheduler_.usable_nodes()))
    record.reason = PendingReason::required_node_unavailable;
  ledger_[job].reason = 0;
  queue_.add(job, since);
}

bool JobLife::queue_released() {
  const bool any = dependencies_.has_settled() || !released_.empty();
  while (dependencies_.has_settled()) {
    for (const auto& [id, state] : dependencies_.take_settled()) settle(id, state, now_);
  }
  if (released_.empty()) return any;
  for (const JobIndex job : std::exchange(released_, {})) {
    if (!has_ended(ledger_[job].state)) enqueue(job, now_);
  }
  return true;
}

std::span<const JobIndex> JobLife::split_tasks(SubmissionId id) const {
  const auto array = arrays_.find(id);
  return array == arrays_.end() ? std::span<const JobIndex>() : array->second.split;
}

JobIndex JobLife::split_task(JobIndex job) {
  JobRecord& rest = jobs_[job];
  const JobIndex task = jobs_.add(rest);
  jobs_[task].tasks = 1;
  jobs_[task].order = accepted_++;

  ledger_.outcome().jobs.emplace_back();
  --rest.tasks;

  ArrayProgress& array = arrays_[rest.submission];
  array.split.push_back(task);
  if (++array.active == array.max_running) {
    queue_.remove(job);
    keep_out(job, PendingReason::array_task_limit);
  }
  return task;
}

// The end of a task makes room under the array's %.
void JobLife::release_task(JobIndex ended) {
  const auto found = arrays_.find(jobs_[ended].submission);
  if (found == arrays_.end()) return;
  ArrayProgress& array = found->second;
  const RecordRange records = jobs_.records_of(found->first);
  if (ended >= records.end()) {
    if (array.active-- == array.max_running) released_.push_back(records.first);
  } else if (array.next < records.end()) {
    released_.push_back(array.next++);
  }
}

JobIndex JobLife::start(JobIndex job, const PartitionCandidate& candidate, Allocation allocation) {
  if (jobs_[job].tasks > 1) {
    job = split_task(job);
  } else {
    queue_.remove(job);
  }
  occupy(job, candidate.time_limit, std::move(allocation));
  return job;
}

void JobLife::occupy(JobIndex job, std::uint64_t minutes, Allocation allocation) {
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::configuring;
  record.partition = allocation.partition;
  record.time_limit = limit_seconds(minutes);
  record.reason = 0;
  ledger_.outcome().end = now_;
  if (settings_.records_tenures) ledger_.open_tenure(job, allocation, now_);
  const SimTime ready = power_.wake(allocation, now_);
  const SimTime limit = record.time_limit == never ? never : ready + record.time_limit - record.time_used;
  const RunningJob& running = running_jobs_.add({job, jobs_[job].order, std::move(allocation), ready, limit});
  announce(Milestone::started, job, &running.allocation);
  if (ready == now_) return begin_running(job);
  events_.push({ready, JobTimer::Cause::booted, job});
}

void JobLife::begin_running(JobIndex job) {
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::running;
  record.start = now_;
  record.first_start = std::min(record.first_start, now_);
  note_begun(job);
  plan_end(job);
}

void JobLife::note_begun(JobIndex job) {
  if (!std::exchange(jobs_[job].has_begun, true))
    dependencies_.tasks_began(jobs_[job].submission, jobs_[job].tasks);
}

void JobLife::plan_end(JobIndex job) {
  const JobOutcome& record = ledger_[job];
  const SimTime allowed = record.time_limit + settings_.partitions[record.partition].over_time;
  const SimTime wanted = jobs_[job].runs == never ? record.time_limit : jobs_[job].runs;
  if (wanted == never) return;
  const SimTime end = now_ + std::min(wanted, allowed) - record.time_used;
  // A job that was preempted while its nodes booted may have to go sooner.
  if (end >= jobs_[job].due_end) return;
  jobs_[job].due_end = end;
  jobs_[job].ending = wanted > allowed ? JobStatus::timeout : JobStatus::completed;
  events_.push({end, JobTimer::Cause::end, job});
}

void JobLife::vacate(JobIndex job) {
  jobs_[job].due_end = never;
  const RunningJob* running = running_jobs_.find(job);
  if (running == nullptr) return;
  const auto nodes = running->allocation.node_ids();
  ledger_.close_tenure(job, now_);
  announce(Milestone::stopped, job, &running->allocation);
  running_jobs_.remove(job);
  for (const NodeId node : nodes) power_.left(node, now_);
}

void JobLife::end(JobIndex job, JobStatus status) {
  queue_.remove(job);
  vacate(job);
  ledger_[job].state = status;
  ledger_[job].end = now_;
  ledger_[job].reason = 0;
  note_begun(job);
  dependencies_.tasks_ended(jobs_[job].submission, jobs_[job].tasks, status == JobStatus::completed);
  announce(Milestone::ended, job);
  release_task(job);
}

void JobLife::evict(JobIndex job) {
  JobOutcome& record = ledger_[job];
  ++record.preemptions;
  if (settings_.partitions[record.partition].preempt_action != PreemptAction::requeue ||
      !jobs_[job].may_requeue)
    return end(job, JobStatus::preempted);
  vacate(job);
  record.state = JobStatus::pending;
  record.start = never;
  record.time_used = 0;
  record.tenure = no_index;
  keep_out(job, PendingReason::begin_time);
  events_.push({now_ + settings_.requeue_delay, JobTimer::Cause::begin, job});
}

bool JobLife::preempt(JobIndex job) {
  JobOutcome& record = ledger_[job];
  const PartitionSettings& partition = settings_.partitions[record.partition];
  if (partition.preempt_action == PreemptAction::suspend) {
    ledger_.close_tenure(job, now_);
    running_jobs_.suspend(job);
    jobs_[job].due_end = never;
    record.state = JobStatus::suspended;
    ++record.preemptions;
    return true;
  }
  if (partition.grace_time == 0) {
    evict(job);
    return true;
  }
  if (const SimTime end = now_ + partition.grace_time; end < jobs_[job].due_end) {
    jobs_[job].due_end = end;
    jobs_[job].ending = JobStatus::preempted;
    events_.push({end, JobTimer::Cause::end, job});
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
      plan_end(running.job);
    } else if (running.start > now_) {
      record.state = JobStatus::configuring;
    } else {
      begin_running(running.job);
    }
  }
}

}  // namespace confc::scheduling
