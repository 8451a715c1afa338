#include "scheduler/queue/engine.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/limit_checks.h"
#include "scheduler/admission/limit_set.h"

namespace confc::scheduling {
namespace {

// Passes skip whole lanes: of an owner who is over a quota of backfill, or of jobs that a limit holds.
LaneKind lane_kind_for(const Scheduler& scheduler, const ScheduleSettings& settings) {
  if (settings.queue_depth != whole_queue && scheduler.policy().accounts.is_known() &&
      scheduler.cluster().flags.enforce.limits)
    return LaneKind::request;
  return settings.backfill.enabled && settings.backfill.limits_owners() ? LaneKind::owner : LaneKind::line;
}

}  // namespace

QueueEngine::QueueEngine(Scheduler& scheduler, ScheduleSettings settings, FactorKinds factors)
    : scheduler_(scheduler),
      settings_(std::move(settings)),
      priorities_(scheduler, factors),
      queue_(scheduler_, jobs_, priorities_, lane_kind_for(scheduler_, settings_)),
      settles_(settings_.queue_depth == whole_queue && !running_jobs_.preemption().any()) {
  if (settings_.backfill.enabled)
    backfill_.emplace(scheduler_, running_jobs_, jobs_, settings_.backfill, queue_, life_, main_);
}

Result<void> QueueEngine::submit(SubmissionId id, const JobRequest& request, const JobCourse& course) {
  Result<void> accepted = life_.submit(id, request, course);
  const RecordRange records = jobs_.records_of(id);
  has_stale_reasons_ = true;
  if (quick_pass_at_ != never) return accepted;
  if (now_ >= last_quick_pass_ + settings_.pass_spacing) last_quick_pass_ = now_;
  if (queue_.has_new_precedence()) main_.unsettle();
  if (settles_ && main_.is_settled() && records.count == 1 && request.components.size() == 1) {
    main_.run_for(records.first);
    if (main_.is_settled() && !life_.queue_released() && !queue_.has_new_precedence()) {
      want_backfill();
      return accepted;
    }
  }
  run_passes(settings_.queue_depth);
  return accepted;
}

void QueueEngine::adopt_running(SubmissionId id, const JobRequest& request, Allocation allocation,
                                SimTime ran) {
  life_.adopt_running(id, request, std::move(allocation), ran);
}

Result<void> QueueEngine::adopt_pending(SubmissionId id, const JobRequest& request, JobCourse course) {
  course.is_accepted = true;
  return life_.submit(id, request, course);
}

void QueueEngine::add_nice(JobIndex job, std::int32_t nice) {
  const bool is_queued = queue_.contains(job);
  const SimTime since = is_queued ? queue_.since(job) : 0;
  queue_.withdraw(job);
  jobs_[job].nice += nice;
  if (is_queued) queue_.add(job, since);
}

void QueueEngine::schedule() { run_passes(whole_queue); }

SimTime QueueEngine::next_time(SimTime next_submission) const {
  SimTime event = std::min({life_.next_event(), next_submission, power_.next_change()});
  if (event < never || !queue_.empty() || running_jobs_.count() > 0)
    event = std::min(event, outages_.next_change());
  const SimTime time =
      std::min({event, backfill_at_, full_pass_at_, quick_pass_at_, next_calculation(event < never)});
  if (queue_.empty()) return time;
  // Priorities may go on changing for ever, so they alone keep no simulation going.
  return std::min({time, scheduler_.limits().next_change(), next_policy_change(event < never),
                   event < never ? priorities_.next_change() : never});
}

// A calculation is a moment of its own only where it can start or end a job. The others are made up for.
SimTime QueueEngine::next_calculation(bool has_other_events) const {
  const UsageBook& usage = scheduler_.policy().usage;
  const UsageClock& clock = usage.clock();
  const SimTime last_change = ledger_.outcome().end;
  const SimTime next =
      settings_.spares_calculations
          ? std::max(clock.next_calculation(), clock.calculation_by(now_ + (now_ - last_change) / 4))
          : clock.next_calculation();
  if (has_other_events) {
    const bool ends_jobs = usage.has_budgets() && running_jobs_.count() > 0;
    const bool reorders = queue_.size() > 1 && (queue_.ages() || priorities_.ranks_owners());
    return ends_jobs || reorders || (usage.has_timed_limits() && !queue_.empty()) ? next : never;
  }
  // What has not faded after so many half-lives, or gone at a reset, will not.
  constexpr SimTime half_lives = 40;
  if (!life_.waits_for_budget()) return never;
  if (now_ < last_change + half_lives * clock.half_life()) return next;
  return clock.last_reset() <= last_change ? clock.next_reset() : never;
}

// Returns whether that may let a job start.
bool QueueEngine::calculate() {
  if (!scheduler_.policy().advance(now_)) return false;
  queue_.calculate_ages(scheduler_.policy().usage.clock().last_calculation());
  queue_.rank_owners_again();
  return !queue_.empty();
}

// A reservation that recurs keeps a simulation going only until each day of the week has been tried in vain.
SimTime QueueEngine::next_policy_change(bool has_other_events) const {
  constexpr SimTime eight_days = SimTime{8} * 86400;
  return scheduler_.policy().reservations.next_change(
      now_, has_other_events ? never : ledger_.outcome().end + eight_days);
}

void QueueEngine::advance(SimTime now) {
  const bool has_new_reservations = next_policy_change(true) <= now;
  const bool has_new_limits = scheduler_.limits().next_change() <= now;
  now_ = now;
  if (has_new_reservations) running_jobs_.note_change();
  main_.unsettle();
  const SimTime calculated_at = scheduler_.policy().usage.clock().last_calculation();
  bool changed = calculate() || has_new_reservations;
  changed |= power_.advance(now);
  const LifeChange life_change = life_.advance(now);
  changed |= life_change == LifeChange::asks_for_pass;
  if (life_change == LifeChange::unannounced) {
    want_full_pass();
    want_backfill();
  }
  if (scheduler_.policy().usage.clock().last_calculation() != calculated_at)
    changed |= life_.end_jobs_over_budget();
  if (outages_.next_change() <= now) {
    life_.fail_nodes(outages_.advance(now, power_));
    changed = true;
  }
  if (priorities_.next_change() <= now) {
    priorities_.advance(now);
    queue_.rank_owners_again();
    changed = true;
  }
  if (has_new_limits) {
    scheduler_.limits().advance(now);
    changed = true;
  }
  if (changed || quick_pass_at_ <= now) ask_for_pass();
}

// Jobs that end in quick succession share a pass.
void QueueEngine::ask_for_pass() {
  const SimTime earliest = last_quick_pass_ + settings_.pass_spacing;
  if (now_ > last_quick_pass_ && now_ < earliest && !queue_.empty()) {
    quick_pass_at_ = earliest;
    want_backfill();
    return;
  }
  quick_pass_at_ = never;
  if (now_ >= earliest) last_quick_pass_ = now_;
  run_passes(settings_.queue_depth);
}

void QueueEngine::finish_moment() {
  // A job that runs for no time makes the same second a moment again.
  if (life_.next_event() == now_) return;
  if (full_pass_at_ == now_) {
    full_pass_at_ = never;
    run_passes(whole_queue);
  }
  if (backfill_at_ == now_) run_backfill();
  power_.suspend_idle_nodes();
  main_.unsettle();
}

void QueueEngine::run_passes(std::size_t depth) {
  life_.resume_suspended();
  life_.queue_released();
  do {
    if (!main_.run(depth)) want_full_pass();
    life_.resume_suspended();
  } while (life_.queue_released() || (settles_ && (queue_.has_new_precedence() || !main_.is_settled())));
  want_backfill();
}

void QueueEngine::want_full_pass() {
  full_pass_at_ = std::min(full_pass_at_, next_multiple(now_ + 1, settings_.full_pass_interval));
}

// Backfill runs at its interval, but only when something has changed since its last pass.
void QueueEngine::want_backfill() {
  if (!backfill_ || queue_.empty()) return;
  backfill_at_ = next_multiple(std::max(now_, last_backfill_ + 1), settings_.backfill.interval);
}

void QueueEngine::run_backfill() {
  backfill_at_ = never;
  last_backfill_ = now_;
  if (backfill_->run(now_)) run_passes(settings_.queue_depth);
}

PendingReason QueueEngine::reason_of(JobIndex job) const {
  return queue_.contains(job) ? main_.reason_of(job) : jobs_[job].reason;
}

std::string QueueEngine::reason_text_of(JobIndex job) const {
  const JobRecord& record = jobs_[job];
  const PendingReason reason = reason_of(job);
  if (reason == PendingReason::resources && !record.is_component && queue_.contains(job)) {
    std::vector<QueueEntry> entries;
    queue_.entries_of(job, entries);
    const std::string_view text =
        scheduler_.topology_reason(*entries.back().candidate, &main_.unclaimed_nodes(entries.back()));
    if (!text.empty()) return std::string(text);
  }
  return reason_text({reason, record.limit}, *record.admitted);
}

void QueueEngine::refresh_reasons() {
  if (!has_stale_reasons_) return;
  has_stale_reasons_ = false;
  main_.refresh_reasons();
}

PriorityParts QueueEngine::priority_of(JobIndex job, const PartitionCandidate& candidate,
                                       std::optional<SimTime> age) const {
  const JobRecord& record = jobs_[job];
  PriorityParts parts = priorities_.parts_of(*record.owner, candidate, record.nice,
                                             age.value_or(queue_.contains(job) ? queue_.age(job) : 0));
  if (record.admitted->priority) parts = {.total = *record.admitted->priority};
  if (record.hold == PendingReason::held) parts.total = 0;
  return parts;
}

std::vector<QueueEntry> QueueEngine::queue_order(std::size_t most) {
  std::vector<QueueEntry> order;
  queue_.begin_walk();
  for (const QueueEntry* entry = nullptr; order.size() < most && (entry = queue_.next());) {
    if (!entry->candidate->is_tried_in_vain) order.push_back(*entry);
  }
  return order;
}

const Bits& QueueEngine::unclaimed_nodes(const JobRequest& request, const PartitionCandidate& candidate) {
  return main_.unclaimed_nodes(queue_.entry_for(owner_of(request), request.nice, candidate));
}

std::string QueueEngine::node_state(NodeId node) const {
  const NodeState configured = scheduler_.cluster().nodes[node].state;
  const std::int64_t free = running_jobs_.free_cpus(node);
  std::string state = "idle";
  if (free < running_jobs_.capacity(node).cpus) state = free > 0 ? "mix" : "alloc";
  if (!outages_.state_of(node).empty()) state = outages_.state_of(node);
  if (is_unusable(configured))
    state = configured == NodeState::future ? "futr" : to_lower(to_string(configured));
  return state.append(power_.mark(node));
}

SimulationOutcome QueueEngine::finish(SimTime end) {
  SimulationOutcome& outcome = ledger_.outcome();
  if (end != never) outcome.end = end;
  outcome.holds = life_.take_holds(outcome.end);
  main_.review_reasons(ledger_);
  for (JobIndex job = 0; job < jobs_.size(); ++job) {
    if (!has_ended(ledger_[job].state)) ledger_.close_tenure(job, outcome.end);
  }
  outcome.uptimes = power_.take_uptimes(outcome.end);
  for (NodeId node = 0; node < scheduler_.cluster().nodes.size(); ++node) {
    outcome.node_states.push_back(node_state(node));
    outcome.dynamic_nodes.push_back(power_.is_dynamic(node));
    outcome.node_gpus.push_back(scheduler_.gres_total(node, "gpu"));
  }
  if (power_.boots_too_slowly()) {
    outcome.warnings.push_back(
        fmt::format("a boot time of {} s is above ResumeTimeout, after which Slurm would mark a node down",
                    settings_.boot_time.value_or(0)));
  }
  return std::move(outcome);
}

}  // namespace confc::scheduling
