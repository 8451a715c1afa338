#include "scheduler/queue/claims.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace confc::scheduling {

std::optional<NodeClaim> claim_of(const Scheduler& scheduler, const QueueEntry& entry, PendingReason reason) {
  if (!holds_back_queue(reason)) return std::nullopt;
  // With -N2 -w n[1-2] a job waits for those two alone.
  const Bits& required = scheduler.required_nodes(*entry.candidate);
  const bool names_all = reason != PendingReason::nodes_unavailable && required.any() &&
                         required.count() >= entry.candidate->least_nodes;
  return NodeClaim{entry, reason, !names_all};
}

Unclaimed::Unclaimed(const Scheduler& scheduler)
    : scheduler_(&scheduler), closed_(scheduler.cluster().partitions.size()) {}

void Unclaimed::reset() {
  if (std::exchange(is_everything_, true)) return;
  closed_.clear();
  fingerprint_ = 0;
}

void Unclaimed::subtract(const NodeClaim& claim) {
  const PartitionCandidate& job = *claim.entry.candidate;
  if (std::exchange(is_everything_, false)) nodes_ = scheduler_->usable_nodes();
  nodes_ -=
      claim.closes_partition ? scheduler_->partition_nodes(job.partition) : scheduler_->required_nodes(job);
  if (claim.closes_partition) closed_.set(job.partition);
  fingerprint_ = (fingerprint_ * 1'000'003 + claim.entry.job + 1) * 1'000'003 + job.partition;
}

ClaimList::ClaimList(const Scheduler& scheduler)
    : scheduler_(scheduler), closed_by_(scheduler.cluster().partitions.size()), left_(scheduler) {}

void ClaimList::clear() {
  claims_.clear();
  left_.reset();
  left_by_first_.clear();
}

void ClaimList::add(const NodeClaim& claim) {
  if (claim.closes_partition) closed_by_[claim.entry.candidate->partition] = claims_.size();
  claims_.push_back(claim);
  left_.subtract(claim);
}

std::size_t ClaimList::count_ahead_of(const QueueEntry& entry) const {
  const auto behind =
      std::ranges::partition_point(claims_, [&](const NodeClaim& claim) { return claim.entry < entry; });
  return static_cast<std::size_t>(behind - claims_.begin());
}

const Unclaimed& ClaimList::left_for(const QueueEntry& entry) {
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
  const std::uint32_t partition = entry.candidate->partition;
  return left_.closed_partitions().test(partition) && claims_[closed_by_[partition]].entry < entry;
}

}  // namespace confc::scheduling
