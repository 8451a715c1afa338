#include "scheduler/queue/claims.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/accounting/limit_checks.h"
#include "scheduler/admission/demand.h"

namespace confc::scheduling {
namespace {

// Whether Slurm finds the cause only as it selects nodes for the job.
bool is_found_in_selection(const Scheduler& scheduler, const PartitionCandidate& job, const WaitCause& cause,
                           const Unclaimed& left) {
  if (cause.limit) return cause.limit->limit->order.after_selection != 0;
  if (cause.reason == PendingReason::licenses) return scheduler.policy().site.policy.limits_outrank_licenses;
  if (cause.reason == PendingReason::required_node_unavailable)
    return job.demand->names_foreign_node() ||
           (job.demand->goal.required && !scheduler.names_node_outside(job, left.nodes()));
  return cause.reason == PendingReason::resources || (job.charge && job.charge->forbidden);
}

// A job keeps all the nodes of its reservation from the jobs behind it when other reservations leave it too
// few of them, or when that is a magnetic one which has not begun.
bool claims_its_reservation(Scheduler& scheduler, const PartitionCandidate& job, const WaitCause& cause) {
  const ClusterPolicy& policy = scheduler.policy();
  if (cause.reason == PendingReason::required_node_unavailable ||
      (cause.reason == PendingReason::reservation &&
       policy.reservations.opens_at(job, policy.now) == policy.now))
    return !job.demand->goal.required && scheduler.is_kept_out(job);
  return cause.reason == PendingReason::reservation && job.is_attracted && !job.charge->forbidden &&
         policy.reservations.opens_at(job, policy.now) != never && !scheduler.checks().before_selection(job);
}

std::optional<NodeClaim> plain_claim(Scheduler& scheduler, const ScheduleSettings& settings,
                                     const QueueEntry& entry, SimTime since, const WaitCause& cause,
                                     const Unclaimed& left) {
  const PartitionCandidate& job = *entry.candidate;
  if (cause.reason == PendingReason::licenses && settings.licenses_end_pass)
    return NodeClaim{.entry = entry, .reason = cause.reason, .closes_partition = false, .ends_pass = true};
  if (job.reservation && claims_its_reservation(scheduler, job, cause))
    return NodeClaim{entry, PendingReason::reservation, false};
  if (cause.reason == PendingReason::nodes_unavailable || cause.reason == PendingReason::priority)
    return NodeClaim{entry, cause.reason};
  if (!is_found_in_selection(scheduler, job, cause, left)) return std::nullopt;
  // With -N2 -w n[1-2] a job keeps those two alone, even if a limit holds it.
  if (names_all_its_nodes(job)) return NodeClaim{entry, cause.reason, false};
  if (cause.reason != PendingReason::resources && !(settings.stops_at_limits && cause.limit))
    return std::nullopt;

  const bool is_too_low =
      !may_hold_back_others(scheduler.cluster(), settings.backfill, entry, scheduler.policy().now - since);
  if (job.reservation) {
    return NodeClaim{.entry = entry,
                     .reason = cause.reason,
                     .closes_partition = false,
                     .closes_reservation = true,
                     .blocks_partition = !job.reservation->confines_jobs() && !is_too_low};
  }
  return is_too_low ? std::nullopt : std::optional(NodeClaim{entry, cause.reason});
}

}  // namespace

bool may_hold_back_others(const Cluster& cluster, const BackfillSettings& settings, const QueueEntry& entry,
                          SimTime age) {
  if (settings.least_age_to_reserve > 0 && age < settings.least_age_to_reserve) return false;
  const JobCharge* charge = entry.candidate->charge;
  if (charge && charge->min_priority) return !is_below_threshold(cluster, *charge, entry.priority);
  return settings.least_priority_to_reserve == 0 ||
         entry.priority >= static_cast<double>(settings.least_priority_to_reserve);
}

bool names_all_its_nodes(const PartitionCandidate& job) {
  return job.demand->goal.required && job.demand->goal.required->count() >= job.least_nodes;
}

std::optional<NodeClaim> claim_of(Scheduler& scheduler, const ScheduleSettings& settings,
                                  const QueueEntry& entry, SimTime since, const WaitCause& cause,
                                  const Unclaimed& left) {
  std::optional<NodeClaim> claim = plain_claim(scheduler, settings, entry, since, cause, left);
  if (claim && (claim->closes_partition || claim->blocks_partition) &&
      cause.reason != PendingReason::priority && left.is_blocked(entry.candidate->partition))
    claim->ends_pass = scheduler.policy().site.policy.second_closing_ends_pass;
  return claim;
}

Unclaimed::Unclaimed(const Scheduler& scheduler)
    : scheduler_(&scheduler), closed_(scheduler.line_count()), blocked_(closed_) {}

void Unclaimed::reset() {
  if (std::exchange(is_everything_, true)) return;
  has_nodes_ = false;
  unapplied_.clear();
  closed_.clear();
  blocked_.clear();
  fingerprint_ = 0;
}

void Unclaimed::subtract(const NodeClaim& claim) {
  const PartitionCandidate& job = *claim.entry.candidate;
  is_everything_ = false;
  if (claim.closes_reservation) closed_.set(job.line);
  if (claim.closes_partition) closed_.set(job.partition);
  if (claim.blocks_partition) blocked_.set(job.partition);
  if (claim.ends_pass) closed_.set_range(0, closed_.size());
  unapplied_.push_back(claim);
  fingerprint_ = (fingerprint_ * 1'000'003 + claim.entry.job + 1) * 1'000'003 + job.line;
}

const Bits& Unclaimed::nodes() const {
  if (is_everything_) return scheduler_->usable_nodes();
  if (!std::exchange(has_nodes_, true)) nodes_ = scheduler_->usable_nodes();
  for (const NodeClaim& claim : unapplied_) {
    const PartitionCandidate& job = *claim.entry.candidate;
    if (claim.blocks_partition) {
      nodes_ -= scheduler_->unreserved_nodes(job.partition);
    } else if (claim.closes_partition) {
      nodes_ -= scheduler_->partition_nodes(job.partition);
    } else if (!claim.closes_reservation) {
      if (claim.reason == PendingReason::reservation) nodes_ -= job.reservation->nodes;
      if (names_all_its_nodes(job)) nodes_ -= scheduler_->required_nodes(job);
    }
  }
  unapplied_.clear();
  return nodes_;
}

ClaimList::ClaimList(const Scheduler& scheduler)
    : scheduler_(scheduler), closed_by_(scheduler.line_count()), left_(scheduler) {}

void ClaimList::clear() {
  claims_.clear();
  left_.reset();
  left_by_first_.clear();
}

void ClaimList::add(const NodeClaim& claim) {
  const PartitionCandidate& job = *claim.entry.candidate;
  if (claim.closes_partition && !left_.closed_lines().test(job.partition))
    closed_by_[job.partition] = claims_.size();
  if (claim.closes_reservation) closed_by_[job.line] = claims_.size();
  for (std::uint32_t line = 0; claim.ends_pass && line < closed_by_.size(); ++line) {
    if (!left_.closed_lines().test(line)) closed_by_[line] = claims_.size();
  }
  claims_.push_back(claim);
  left_.subtract(claim);
}

std::size_t ClaimList::count_ahead_of(const QueueEntry& entry) const {
  const auto behind =
      std::ranges::partition_point(claims_, [&](const NodeClaim& claim) { return claim.entry < entry; });
  return static_cast<std::size_t>(behind - claims_.begin());
}

const Unclaimed& ClaimList::left_for(const QueueEntry& entry) const {
  const std::size_t count = count_ahead_of(entry);
  if (count == claims_.size()) return left_;
  left_by_first_.try_emplace(0, scheduler_);
  const auto& [known_count, known] = *std::prev(left_by_first_.upper_bound(count));
  if (known_count == count) return known;
  Unclaimed left = known;
  for (std::size_t at = known_count; at < count; ++at) left.subtract(claims_[at]);
  return left_by_first_.emplace(count, std::move(left)).first->second;
}

void ClaimList::drop_from(const QueueEntry& first) {
  const std::size_t count = count_ahead_of(first);
  if (count == claims_.size()) return;
  left_ = left_for(first);
  claims_.resize(count);
  left_by_first_.erase(left_by_first_.upper_bound(count), left_by_first_.end());
}

bool ClaimList::shuts_out(const QueueEntry& entry) const {
  const std::uint32_t line = entry.candidate->line;
  return left_.closed_lines().test(line) && claims_[closed_by_[line]].entry < entry;
}

}  // namespace confc::scheduling
