#include <algorithm>
#include <utility>

#include "scheduler/accounting/limit_checks.h"
#include "scheduler/queue/job_life.h"

// JobLife: what keeps a job out of the queue, and how it gets in.
namespace confc::scheduling {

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

void JobLife::note_cause(JobIndex job, const WaitCause& cause) {
  JobRecord& record = jobs_[job];
  record.reason = cause.reason;
  if (record.limit == cause.limit) return;
  const auto budgets = [](const LimitInForce* limit) { return limit && limit->limit->is_budget ? 1 : 0; };
  held_by_budget_ += budgets(cause.limit) - budgets(record.limit);
  if (record.limit) holds_.add(job, record, now_);
  record.limit = cause.limit;
  record.held_since = now_;
}

std::vector<HeldTime> JobLife::take_holds(SimTime end) {
  for (JobIndex job = 0; job < jobs_.size(); ++job) {
    if (jobs_[job].limit) holds_.add(job, jobs_[job], end);
  }
  return std::move(holds_).totals();
}

void JobLife::keep_out(JobIndex job, const WaitCause& cause) {
  note_cause(job, cause);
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
    if (job.barred == PendingReason::none && scheduler_.is_kept_out(job) && !scheduler_.lacks_open_nodes(job))
      return {PendingReason::required_node_unavailable};
  }
  return {scheduler_.names_node_outside(job, scheduler_.usable_nodes())
              ? PendingReason::required_node_unavailable
              : PendingReason::none};
}

// For a job that is queued in none of its partitions. Slurm does not find out that no nodes suit a job for as
// long as something else stops it first.
WaitCause JobLife::cause_without_partition(const JobRecord& record) const {
  const PartitionCandidate& last = record.admitted->candidates.back();
  const WaitCause cause =
      last.barred == PendingReason::bad_constraints && last.charge ? first_cause(record, last) : WaitCause{};
  const bool is_left_out =
      last.barred == PendingReason::bad_constraints && last.reservation && record.admitted->has_bar();
  return cause ? cause : WaitCause{is_left_out ? record.admitted->shown_bar() : last.barred};
}

// With -p a,b squeue shows a limit that the job breaks in b, until the scheduler has tried it in a.
WaitCause JobLife::cause_on_arrival(const JobRecord& record) const {
  const std::vector<PartitionCandidate>& candidates = record.admitted->candidates;
  const auto open = std::ranges::find(candidates, PendingReason::none, &PartitionCandidate::barred);
  if (open == candidates.end()) return {record.admitted->shown_bar()};
  auto tested = std::find_if(open, candidates.end(), [](const PartitionCandidate& candidate) {
    return candidate.barred == PendingReason::none && !shuts_out_account(candidate);
  });
  if (tested == candidates.end()) tested = open;
  const WaitCause bar{record.admitted->shown_bar()};
  // A pass clears the reason with the limit of an earlier partition, and this one gives no other.
  if (!bar && record.admitted->has_bar() && shuts_out_account(*tested)) return {};
  if (const WaitCause first = first_cause(record, *tested); first && (!bar || !open->charge)) return first;
  // Slurm tests no partition after that one, unless all must suit the job.
  const bool tests_all = scheduler_.cluster().flags.part_limits == EnforcePartLimits::all;
  const bool has_failed = std::any_of(
      candidates.begin(), tests_all ? candidates.end() : tested, [](const PartitionCandidate& candidate) {
        return candidate.is_tried_in_vain && candidate.demand->eligible->none();
      });
  return !bar && has_failed && !scheduler_.lacks_open_nodes(*tested)
             ? WaitCause{PendingReason::bad_constraints}
             : bar;
}

// A job is not in the queue, and does not age, until its reservation begins.
bool JobLife::waits_for_reservation(JobIndex job) {
  SimTime opens = never;
  for (const PartitionCandidate& candidate : jobs_[job].admitted->candidates)
    opens = std::min(
        opens, candidate.reservation ? scheduler_.policy().reservations.opens_at(candidate, now_) : now_);
  if (opens == now_) return false;
  if (opens != never) events_.insert({opens, JobTimer::Cause::begin, job});
  keep_out(job, PendingReason::reservation);
  return true;
}

void JobLife::enqueue(JobIndex job, SimTime since) {
  JobRecord& record = jobs_[job];
  if (record.hold != PendingReason::none) return keep_out(job, record.hold);
  if (record.begin > now_) {
    events_.insert({record.begin, JobTimer::Cause::begin, job});
    return keep_out(job, PendingReason::begin_time);
  }
  if (waits_for_reservation(job)) return;
  const std::vector<PartitionCandidate>& candidates = record.admitted->candidates;
  const auto open = std::ranges::find_if(candidates, &PartitionCandidate::is_queued);
  if (open == candidates.end()) return keep_out(job, cause_without_partition(record));
  note_cause(job, cause_on_arrival(record));
  ledger_[job].reason = 0;
  record.begin = since;
  const bool accrues_always = scheduler_.cluster().flags.priority.accrue_always;
  queue_.add(job, accrual_.enter(job, accrues_always ? record.submitted : since, now_));
  if (const std::uint64_t patience = scheduler_.switch_patience(*open); patience != 0) {
    const SimTime end = since + static_cast<SimTime>(patience);
    if (end > now_) {
      events_.insert({end, JobTimer::Cause::switch_wait_over, job});
      return;
    }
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
  jobs_[task].limit = nullptr;
  jobs_[task].order = accepted_++;

  ledger_.outcome().jobs.emplace_back();
  --rest.tasks;

  ArrayProgress& array = arrays_[rest.submission];
  array.split.push_back(task);
  if (++array.active == array.max_running) {
    accrual_.leave(job, now_);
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

}  // namespace confc::scheduling
