#include <algorithm>

#include "scheduler/queue/job_life.h"

// JobLife: jobs that lose their nodes before their time.
namespace confc::scheduling {

void JobLife::evict(JobIndex job) {
  ++ledger_[job].preemptions;
  const JobIndex leader = jobs_[job].is_component ? jobs_.records_of(jobs_[job].submission).first : job;
  const PreemptionRules& rules = running_jobs_.preemption();
  const PartitionCandidate& own =
      leader == job ? *running_jobs_.find(job)->candidate : candidate_in(leader, ledger_[leader].partition);
  if (rules[rules.class_of(own)].action != PreemptAction::requeue || !jobs_[job].may_requeue)
    return end(job, JobStatus::preempted);
  requeue(job);
}

void JobLife::requeue(JobIndex job) {
  vacate(job);
  JobOutcome& record = ledger_[job];
  record.state = JobStatus::pending;
  record.start = never;
  record.time_used = 0;
  record.tenure = no_index;
  keep_out(job, PendingReason::begin_time);
  events_.insert({now_ + settings_.requeue_delay, JobTimer::Cause::begin, job});
}

std::vector<JobIndex> JobLife::running_where(const std::function<bool(const RunningJob&)>& holds) const {
  std::vector<JobIndex> found;
  for (const RunningJob* running : running_jobs_.all()) {
    if (holds(*running)) found.push_back(running->job);
  }
  return found;
}

void JobLife::fail_nodes(const std::vector<NodeId>& nodes) {
  if (std::ranges::none_of(nodes, [&](NodeId node) { return running_jobs_.job_count(node) > 0; })) return;
  const Bits failed = Bits::of(scheduler_.usable_nodes().size(), nodes);
  const auto is_hit = [&](const RunningJob& running) {
    return std::ranges::any_of(running.allocation.nodes,
                               [&](const NodeShare& share) { return failed.test(share.node); });
  };
  const auto lose = [&](JobIndex job) {
    if (running_jobs_.find(job)) jobs_[job].may_requeue ? requeue(job) : end(job, JobStatus::node_fail);
  };
  for (const JobIndex job : running_where(is_hit)) {
    lose(job);
    for (const JobIndex component : components(jobs_[job].submission)) lose(component);
  }
  ledger_.outcome().end = now_;
}

bool JobLife::end_jobs_over_budget() {
  if (scheduler_.cluster().flags.enforce.safe || !scheduler_.policy().usage.runs_on_spent_budget())
    return false;
  const std::vector<JobIndex> over = running_where([](const RunningJob& running) {
    const JobCharge& charge = *running.candidate->charge;
    return std::ranges::any_of(charge.before_selection, is_spent) ||
           std::ranges::any_of(charge.after_selection, is_spent);
  });
  for (const JobIndex job : over) end(job, JobStatus::timeout);
  if (!over.empty()) ledger_.outcome().end = now_;
  return !over.empty();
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
    events_.insert({end, JobTimer::Cause::end, job});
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
