#include "scheduler/queue/job_life.h"

#include <algorithm>
#include <array>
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
    news.allocated = running->allocated;
  }
  scheduler_.checks().observe(news);
  scheduler_.limits().observe(news);
  priorities_.observe(news);
}

// A job's records have long left the CPU's cache when it ends. They are fetched in three steps, each of which
// reads what the one before has brought, as its timer comes nearer.
void JobLife::prefetch_ends() const {
  constexpr std::size_t steps = 3;
  if (events_.size() < steps) return;
  auto timer = events_.begin();
  const JobIndex first = timer->job;
  const JobIndex second = (++timer)->job;
  const JobIndex third = (++timer)->job;
  if (std::max({first, second, third}) >= jobs_.size()) return;
  const SimulationOutcome& outcome = ledger_.outcome();
  for (const void* soon : std::array<const void*, 4>{&jobs_[third], &jobs_[third].ending,
                                                     &outcome.jobs[third], &outcome.jobs[third].state})
    __builtin_prefetch(soon);
  queue_.prefetch(third);
  running_jobs_.prefetch_index(third);

  if (const std::uint32_t tenure = outcome.jobs[second].tenure; tenure != no_index)
    __builtin_prefetch(&outcome.tenures[tenure]);
  __builtin_prefetch(jobs_[second].admitted);
  running_jobs_.prefetch_job(second);
  dependencies_.prefetch(jobs_[second].submission);

  if (const RunningJob* running = running_jobs_.find(first)) {
    __builtin_prefetch(running->allocation.nodes.data());
    __builtin_prefetch(running->candidate);
  }
}

LifeChange JobLife::advance(SimTime now) {
  now_ = now;
  LifeChange change = LifeChange::none;
  while (next_event() <= now) {
    const JobTimer timer = *events_.begin();
    events_.erase(events_.begin());
    prefetch_ends();
    const std::size_t holders = running_jobs_.count();
    if (!handle(timer)) continue;
    const bool keeps_nodes = timer.cause == JobTimer::Cause::end && running_jobs_.count() == holders &&
                             has_ended(ledger_[timer.job].state);
    change = std::max(change, keeps_nodes ? LifeChange::unannounced : LifeChange::asks_for_pass);
  }
  if (change != LifeChange::none) ledger_.outcome().end = now;
  return change;
}

// A timer is left in place when a job's course changes, so each is checked against the job as it is now.
bool JobLife::handle(const JobTimer& timer) {
  const JobIndex job = timer.job;
  const JobStatus state =
      timer.cause == JobTimer::Cause::epilog_over ? JobStatus::running : ledger_[job].state;
  if (has_ended(state)) return false;
  switch (timer.cause) {
    case JobTimer::Cause::epilog_over:
      free_nodes(job);
      break;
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

// Returns the record of the task that leaves.
JobIndex JobLife::leave_queue(JobIndex job) {
  if (jobs_[job].tasks > 1) return split_task(job);
  accrual_.leave(job, now_);
  queue_.remove(job);
  note_cause(job, {});
  return job;
}

JobIndex JobLife::start(JobIndex job, const PartitionCandidate& candidate, Allocation allocation) {
  const SimTime age = queue_.age(job);
  jobs_[job].began_in_loose_order = queue_.precedence().is_loose();
  job = leave_queue(job);
  occupy(job, candidate, candidate.time_limit, std::move(allocation), age);
  return job;
}

JobIndex JobLife::backfill(JobIndex job, const PartitionCandidate& candidate, std::uint64_t minutes,
                           Allocation allocation) {
  const SimTime age = queue_.age(job);
  job = leave_queue(job);
  occupy(job, candidate, minutes, std::move(allocation), age);
  ledger_[job].backfilled = true;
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
  RunningJob running{job, jobs_[job].order, std::move(allocation), ready, limit, &candidate, limit, now_};
  if (const PreemptionRules& rules = running_jobs_.preemption(); rules.any()) {
    const JobRecord& own = jobs_[job];
    running.priority =
        own.admitted->priority.value_or(priorities_.parts_of(*own.owner, candidate, own.nice, age).total);
    if (const SimTime left = rules.exempt_time(candidate) - record.time_used; left > 0) {
      running.exempt_until = ready + left;
      events_.insert({running.exempt_until, JobTimer::Cause::exemption_over, job});
    }
  }
  announce(Milestone::started, job, &running_jobs_.add(std::move(running)));
  if (ready == now_) return begin_running(job);
  events_.insert({ready, JobTimer::Cause::booted, job});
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
  const SimTime wanted =
      jobs_[job].runs == never ? record.time_limit : jobs_[job].runs + settings_.prolog_time;
  // A job ends with its reservation, unless that is FLEX.
  const ReservationRules* reservation = running_jobs_.find(job)->candidate->reservation;
  if (reservation && !reservation->is_flexible) {
    const SimTime closes =
        reservation->times.at(running_jobs_.find(job)->start).end + settings_.reservation_over_run;
    allowed = std::min(allowed, std::max(closes, now_) - now_ + record.time_used);
  }
  if (std::min(wanted, allowed) >= never - now_) return;
  // slurmctld looks for jobs that are over their time only so often.
  constexpr SimTime poll = 30;
  const SimTime noticed = next_multiple(now_ + allowed - record.time_used, poll);
  const SimTime end = std::min(now_ + wanted - record.time_used, noticed);
  // A job that was preempted while its nodes booted may have to go sooner.
  if (end >= jobs_[job].due_end) return;
  jobs_[job].due_end = end;
  jobs_[job].ending = wanted > allowed ? JobStatus::timeout : JobStatus::completed;
  events_.insert({end, JobTimer::Cause::end, job});
}

void JobLife::vacate(JobIndex job, SimTime epilog_time) {
  jobs_[job].due_end = never;
  const RunningJob* running = running_jobs_.find(job);
  if (running == nullptr) return;
  ledger_.close_tenure(job, now_);
  announce(Milestone::stopped, job, running);
  if (epilog_time == 0 || running->suspended) return free_nodes(job);
  const SimTime until = now_ + epilog_time;
  events_.insert({until, JobTimer::Cause::epilog_over, running_jobs_.begin_epilog(job, until)});
}

void JobLife::free_nodes(JobIndex job) {
  const Allocation allocation = running_jobs_.remove(job);
  power_.release(allocation, now_);
}

void JobLife::end(JobIndex job, JobStatus status) {
  accrual_.leave(job, now_);
  queue_.remove(job);
  note_cause(job, {});
  vacate(job, status == JobStatus::preempted ? 0 : settings_.epilog_time);
  ledger_[job].state = status;
  ledger_[job].end = now_;
  ledger_[job].reason = 0;
  note_begun(job);
  dependencies_.tasks_ended(jobs_[job].submission, jobs_[job].tasks, status == JobStatus::completed);
  announce(Milestone::ended, job);
  release_task(job);
}

}  // namespace confc::scheduling
