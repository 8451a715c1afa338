#include <algorithm>
#include <vector>

#include "scheduler/admission/demand.h"
#include "scheduler/queue/main_scheduler.h"

// MainScheduler: which reason squeue shows for a job that waits.
namespace confc::scheduling {
namespace {

// A pass that tries the job in a partition that shuts out its account, or lacks a node of -w, sets no reason.
bool gets_no_reason(const PartitionCandidate& job) {
  return job.demand->names_foreign_node() || shuts_out_account(job);
}

// Other reasons, such as Licenses, stay in a closed partition.
bool yields_to_priority(PendingReason reason) {
  return reason == PendingReason::none || holds_back_queue(reason);
}

// With -p a,b each pass begins by giving a job the limit that it breaks in b. One in a is set and cleared.
PendingReason bar_or(const AdmittedJob& job, PendingReason reason) {
  const PendingReason bar = job.shown_bar();
  return bar == PendingReason::none ? reason : bar;
}

}  // namespace

WaitCause MainScheduler::wait_for(const QueueEntry& entry, const WaitCause& cause, const Unclaimed& left) {
  JobRecord& record = jobs_[entry.job];
  if (cause.reason == PendingReason::priority) return cause;
  widest_waiting_ = std::max(widest_waiting_, entry.candidate->least_nodes);
  if (gets_no_reason(*entry.candidate) && (cause.reason == PendingReason::partition_config ||
                                           cause.reason == PendingReason::required_node_unavailable)) {
    // It does clear that of a limit.
    if (record.reason == PendingReason::accounting_policy) record.reason = PendingReason::none;
    return cause;
  }
  // Once it shows ReqNodeNotAvail, it is passed over for as long as a node of -w is out of reach.
  if (record.reason == PendingReason::required_node_unavailable &&
      scheduler_.names_node_outside(*entry.candidate, left.nodes()) && !has_reason_from_earlier(entry))
    return cause.reason == PendingReason::nodes_unavailable ? WaitCause{record.reason} : cause;
  life_.note_cause(entry.job, as_shown(*entry.candidate, cause));
  return cause;
}

// Whether a pass gives a job with -w a new reason in another of its partitions before it comes to this one.
bool MainScheduler::has_reason_from_earlier(const QueueEntry& entry) const {
  if (jobs_[entry.job].admitted->candidates.size() == 1) return false;
  std::vector<QueueEntry> entries;
  queue_.entries_of(entry.job, entries);
  return std::ranges::any_of(entries, [&](const QueueEntry& other) {
    if (!(other < entry) || claims_.shuts_out(other) || gets_no_reason(*other.candidate)) return false;
    const Unclaimed& left = claims_.left_for(other);
    return !scheduler_.names_node_outside(*other.candidate, left.nodes());
  });
}

// Slurm counts the partition's unclaimed nodes before it looks at anything else.
WaitCause MainScheduler::after_counting_nodes(const PartitionCandidate& job, const WaitCause& cause,
                                              const Unclaimed& left) const {
  if (scheduler_.names_node_outside(job, scheduler_.usable_nodes())) return cause;
  const bool has_too_few =
      !left.nodes().has_in_common(scheduler_.partition_nodes(job.partition), job.least_nodes);
  return has_too_few ? WaitCause{PendingReason::nodes_unavailable} : cause;
}

// What a pass would find, without starting or preempting a job.
WaitCause MainScheduler::probe(const QueueEntry& entry, const Unclaimed& left) {
  if (left.turns_back(*entry.candidate)) return {PendingReason::priority};
  if (const WaitCause cause = early_cause(entry, left)) return cause;
  const PartitionCandidate& job = *entry.candidate;
  const WaitCause cause = late_cause(entry, select_among(job, left));
  return cause ? after_counting_nodes(job, cause, left) : cause;
}

void MainScheduler::refresh_reasons() {
  if (scheduler_.policy().is_empty() && !settings_.backfill.has_thresholds()) return;
  queue_.begin_walk();
  refresh_rest_of_walk(no_index);
}

void MainScheduler::refresh_rest_of_walk(JobIndex but) {
  while (const QueueEntry* entry = queue_.next()) {
    const JobRecord& record = jobs_[entry->job];
    if (claims_.shuts_out(*entry)) {
      queue_.skip_line(entry->candidate->line);
      continue;
    }
    const bool has_claim = holds_back_queue(record.reason) && record.admitted->candidates.size() == 1 &&
                           may_hold_back_others(scheduler_.cluster(), settings_.backfill, *entry,
                                                scheduler_.policy().now - record.begin);
    if (entry->job == but || has_claim || record.is_component) continue;
    const Unclaimed& left = claims_.left_for(*entry);
    if (const WaitCause cause = probe(*entry, left)) wait_for(*entry, cause, left);
  }
}

// A pass does not visit the jobs of a closed partition, so their records lag. Of a job's partitions, the last
// has the last word.
PendingReason MainScheduler::reason_of(JobIndex job) const {
  const AdmittedJob& admitted = *jobs_[job].admitted;
  const PendingReason reason = jobs_[job].reason;
  const bool is_its_own = !yields_to_priority(reason) && !admitted.has_bar();
  if (is_its_own && !admitted.candidates.back().reservation) return reason;
  std::vector<QueueEntry> entries;
  queue_.entries_of(job, entries);
  std::erase_if(entries, [&](const QueueEntry& entry) { return claims_.ends_before(entry); });
  if (entries.empty())
    return bar_or(admitted, reason == PendingReason::none ? PendingReason::priority : reason);

  // A closed reservation overrules any reason.
  const auto is_passed_over = [&](const QueueEntry& entry) { return claims_.passes_over(entry); };
  const auto last_tried = std::find_if_not(entries.rbegin(), entries.rend(), is_passed_over);
  if (std::any_of(entries.rbegin(), last_tried,
                  [](const QueueEntry& entry) { return entry.candidate->reservation; }))
    return PendingReason::priority;
  if (is_its_own) return reason;
  if (admitted.has_bar() && last_tried == entries.rend()) return bar_or(admitted, PendingReason::priority);
  while (entries.size() > 1 && !is_passed_over(entries.back()) && gets_no_reason(*entries.back().candidate))
    entries.pop_back();
  if (yields_to_priority(reason) && is_passed_over(entries.back())) return PendingReason::priority;
  return entries.back().candidate->demand->preferred ? after_preferred(entries.back(), reason) : reason;
}

bool MainScheduler::is_beyond_passes(JobIndex job) const {
  if (claims_.all().empty() || !claims_.all().back().ends_pass) return false;
  std::vector<QueueEntry> entries;
  queue_.entries_of(job, entries);
  return claims_.ends_before(entries.back());
}

// With --prefer a job is tried twice, and its first try can close the partition or claim the nodes of its -w.
PendingReason MainScheduler::after_preferred(const QueueEntry& entry, PendingReason reason) const {
  if (reason == PendingReason::nodes_unavailable) return PendingReason::priority;
  if (reason != PendingReason::resources) return reason;
  if (names_all_its_nodes(*entry.candidate)) return PendingReason::required_node_unavailable;
  const bool waits_for_them =
      scheduler_.policy().site.policy.waits_for_preferred &&
      claims_.left_for(entry).nodes().intersects(*entry.candidate->demand->preferred->eligible);
  return waits_for_them ? PendingReason::priority : reason;
}

void MainScheduler::review_reasons(Ledger& ledger) {
  const auto give = [&](JobIndex job, const WaitCause& cause) {
    jobs_[job].reason = cause.reason;
    jobs_[job].limit = cause.limit;
    ledger.set_reason(job, reason_text(cause, *jobs_[job].admitted));
  };
  for (JobIndex job = 0; job < jobs_.size(); ++job) {
    if (!queue_.contains(job)) continue;
    const JobRecord& record = jobs_[job];
    give(job, record.limit ? WaitCause{record.reason, record.limit} : WaitCause{PendingReason::priority});
  }
  is_settled_ = false;
  claims_.clear();
  queue_.begin_walk();
  while (const QueueEntry* entry = queue_.next()) {
    const WaitCause cause = probe(*entry, claims_.left());
    if (!cause) continue;
    if (cause.reason != PendingReason::priority) give(entry->job, as_shown(*entry->candidate, cause));
    if (const auto claim =
            claim_of(scheduler_, settings_, *entry, jobs_[entry->job].begin, cause, claims_.left()))
      take_claim(*claim);
  }
}

}  // namespace confc::scheduling
