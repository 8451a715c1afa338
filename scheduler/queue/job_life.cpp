#include "scheduler/queue/job_life.h"

#include <algorithm>
#include <utility>

#include "scheduler/accounting/limit_checks.h"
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

void JobLife::announce(Milestone milestone, JobIndex job, const RunningJob* running) {
  JobNews news{milestone, now_, *jobs_[job].owner, jobs_[job].tasks, nullptr, jobs_[job].admitted};
  if (running) {
    news.allocation = &running->allocation;
    news.candidate = running->candidate;
    news.limit_end = running->first_end;
  }
  scheduler_.checks().observe(news);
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
    case JobTimer::Cause::exemption_over: {
      const RunningJob* running = running_jobs_.find(job);
      if (!running || running->exempt_until != now_) return false;
      running_jobs_.end_exemption(job);
      break;
    }
    case JobTimer::Cause::switch_wait_over:
      return drop_switch_limit(job);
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
                .hold = request.hold || request.priority == 0U ? PendingReason::held : course.stuck_on,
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

void JobLife::settle(SubmissionId id, DependencyState state, SimTime since) {
  const RecordRange records = jobs_.records_of(id);
  const bool failed = state == DependencyState::failed;
  JobIndex first_held = records.end();
  if (const auto array = arrays_.find(id); !failed && array != arrays_.end())
    first_held = array->second.next = records.first + std::min(array->second.max_running, records.count);
  const auto settle_record = [&](JobIndex job, bool is_held) {
    if (has_ended(ledger_[job].state)) return;
    if (failed) {
      if (settings_.cancel_on_failed_dependency) end(job, JobStatus::cancelled);
      keep_out(job, PendingReason::dependency_never_satisfied);
    } else if (is_held) {
      keep_out(job, PendingReason::array_task_limit);
    } else {
      enqueue(job, since);
    }
  };
  if (jobs_[records.first].is_component) {
    for (const JobIndex job : components(id)) settle_record(job, false);
    return;
  }
  for (JobIndex job = records.first; job < records.end(); ++job) settle_record(job, job >= first_held);
}

void JobLife::keep_out(JobIndex job, const WaitCause& cause) {
  jobs_[job].reason = cause.reason;
  jobs_[job].limit = cause.limit;
  ledger_.set_reason(job, reason_text(cause, *jobs_[job].admitted));
}

// slurmctld tests every job on submission. What it finds stays in squeue for as long as no pass reaches the
// job.
WaitCause JobLife::first_cause(const JobRecord& record, const PartitionCandidate& job) const {
  if (job.charge) {
    const WaitCause cause = cause_before_selection(scheduler_, *record.owner, job);
    const bool is_found_by_test = cause.limit ? cause.limit == scheduler_.checks().before_selection(job).limit
                                              : cause.reason != PendingReason::licenses;
    if (cause && is_found_by_test) return cause;
    if (job.barred == PendingReason::none && scheduler_.is_kept_out(job))
      return {PendingReason::required_node_unavailable};
  }
  return {scheduler_.names_node_outside(job, scheduler_.usable_nodes())
              ? PendingReason::required_node_unavailable
              : PendingReason::none};
}

// A job is not in the queue, and does not age, until its reservation begins.
bool JobLife::waits_for_reservation(JobIndex job) {
  SimTime opens = never;
  for (const PartitionCandidate& candidate : jobs_[job].admitted->candidates)
    opens = std::min(
        opens, candidate.reservation ? scheduler_.policy().reservations.opens_at(candidate, now_) : now_);
  if (opens == now_) return false;
  if (opens != never) events_.push({opens, JobTimer::Cause::begin, job});
  keep_out(job, PendingReason::reservation);
  return true;
}

void JobLife::enqueue(JobIndex job, SimTime since) {
  JobRecord& record = jobs_[job];
  if (record.hold != PendingReason::none) return keep_out(job, record.hold);
  if (record.begin > now_) {
    events_.push({record.begin, JobTimer::Cause::begin, job});
    return keep_out(job, PendingReason::begin_time);
  }
  if (waits_for_reservation(job)) return;
  const std::vector<PartitionCandidate>& candidates = record.admitted->candidates;
  const auto open = std::ranges::find(candidates, PendingReason::none, &PartitionCandidate::barred);
  const PendingReason last_bar = candidates.back().barred;
  if (open == candidates.end()) {
    // Slurm does not find out that no nodes suit a job for as long as something else stops it first.
    const WaitCause cause = last_bar == PendingReason::bad_constraints && candidates.back().charge
                                ? first_cause(record, candidates.back())
                                : WaitCause{};
    return keep_out(job, cause ? cause : WaitCause{last_bar});
  }

  // With -p a,b squeue shows a limit that the job breaks in b, until the scheduler has tried it in a.
  WaitCause cause{last_bar == PendingReason::bad_constraints ? PendingReason::none : last_bar};
  if (const WaitCause first = first_cause(record, *open); first && (!cause || !open->charge)) cause = first;
  record.reason = cause.reason;
  record.limit = cause.limit;
  ledger_[job].reason = 0;
  queue_.add(job, since);
  if (const std::uint64_t patience = scheduler_.switch_patience(*open); patience != 0) {
    const SimTime end = since + static_cast<SimTime>(patience);
    if (end > now_) return events_.push({end, JobTimer::Cause::switch_wait_over, job});
    drop_switch_limit(job);
  }
}

// After its time is up, a job with --switches takes nodes on any switches.
bool JobLife::drop_switch_limit(JobIndex job) {
  if (!queue_.contains(job)) return false;
  const SimTime since = queue_.since(job);
  queue_.withdraw(job);
  AdmittedJob relaxed = *jobs_[job].admitted;
  for (PartitionCandidate& candidate : relaxed.candidates)
    candidate = scheduler_.without_switch_limit(candidate);
  jobs_[job].admitted = jobs_.intern(std::move(relaxed));
  queue_.add(job, since);
  return true;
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
  const SimTime age = now_ - queue_.since(job);
  if (jobs_[job].tasks > 1) {
    job = split_task(job);
  } else {
    queue_.remove(job);
  }
  occupy(job, candidate, candidate.time_limit, std::move(allocation), age);
  return job;
}

void JobLife::occupy(JobIndex job, const PartitionCandidate& candidate, std::uint64_t minutes,
                     Allocation allocation, SimTime age) {
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::configuring;
  record.partition = allocation.partition;
  record.time_limit = limit_seconds(minutes);
  record.reason = 0;
  ledger_.outcome().end = now_;
  if (settings_.records_tenures) ledger_.open_tenure(job, allocation, now_);
  const SimTime ready = power_.wake(allocation, now_);
  const SimTime limit = record.time_limit == never ? never : ready + record.time_limit - record.time_used;
  RunningJob running{job, jobs_[job].order, std::move(allocation), ready, limit, &candidate, limit};
  if (const PreemptionRules& rules = running_jobs_.preemption(); rules.any()) {
    const JobRecord& own = jobs_[job];
    running.priority =
        own.admitted->priority.value_or(priorities_.parts_of(*own.owner, candidate, own.nice, age).total);
    if (const SimTime left = rules.exempt_time(candidate) - record.time_used; left > 0) {
      running.exempt_until = ready + left;
      events_.push({running.exempt_until, JobTimer::Cause::exemption_over, job});
    }
  }
  announce(Milestone::started, job, &running_jobs_.add(std::move(running)));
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
  SimTime allowed = record.time_limit + settings_.partitions[record.partition].over_time;
  const SimTime wanted = jobs_[job].runs == never ? record.time_limit : jobs_[job].runs;
  // A job ends with its reservation, unless that is FLEX.
  const ReservationRules* reservation = running_jobs_.find(job)->candidate->reservation;
  if (reservation && !reservation->is_flexible) {
    const SimTime closes =
        reservation->times.at(running_jobs_.find(job)->start).end + settings_.reservation_over_run;
    allowed = std::min(allowed, std::max(closes, now_) - now_ + record.time_used);
  }
  if (std::min(wanted, allowed) >= never - now_) return;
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
  announce(Milestone::stopped, job, running);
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
  const JobIndex leader = jobs_[job].is_component ? jobs_.records_of(jobs_[job].submission).first : job;
  const PreemptionRules& rules = running_jobs_.preemption();
  const PartitionCandidate& own =
      leader == job ? *running_jobs_.find(job)->candidate : candidate_in(leader, ledger_[leader].partition);
  if (rules[rules.class_of(own)].action != PreemptAction::requeue || !jobs_[job].may_requeue)
    return end(job, JobStatus::preempted);
  vacate(job);
  record.state = JobStatus::pending;
  record.start = never;
  record.time_used = 0;
  record.tenure = no_index;
  keep_out(job, PendingReason::begin_time);
  events_.push({now_ + settings_.requeue_delay, JobTimer::Cause::begin, job});
}

// The components of a heterogeneous job go together.
bool JobLife::preempt(JobIndex job) {
  if (!jobs_[job].is_component) return preempt_record(job);
  bool are_gone = true;
  for (const JobIndex component : components(jobs_[job].submission)) are_gone &= preempt_record(component);
  return are_gone;
}

bool JobLife::preempt_record(JobIndex job) {
  const RunningJob* running = running_jobs_.find(job);
  if (!running || running->suspended) return true;
  JobOutcome& record = ledger_[job];
  const PreemptClass& terms = running_jobs_.preempt_class(*running);
  if (terms.action == PreemptAction::suspend) {
    ledger_.close_tenure(job, now_);
    running_jobs_.suspend(job);
    jobs_[job].due_end = never;
    record.state = JobStatus::suspended;
    ++record.preemptions;
    return true;
  }
  if (terms.grace_time == 0) {
    evict(job);
    return true;
  }
  if (const SimTime end = now_ + terms.grace_time; end < jobs_[job].due_end) {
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
