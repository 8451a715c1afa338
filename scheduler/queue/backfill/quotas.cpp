#include "scheduler/queue/backfill/quotas.h"

#include <array>

#include "scheduler/accounting/charge.h"

namespace confc::scheduling {

void BackfillQuotas::begin() {
  tested_ = started_ = 0;
  for (PartitionCounts& counts : partitions_) counts.tested = 0;
  for (auto* counts : {&by_user_, &by_user_and_partition_, &by_association_}) {
    if (!counts->empty()) counts->clear();
  }
  if (!waiting_tasks_.empty()) waiting_tasks_.clear();
  forget_reservations();
}

void BackfillQuotas::forget_reservations() {
  for (PartitionCounts& counts : partitions_) counts.reserved = 0;
}

bool BackfillQuotas::take_of_owner(const PartitionCandidate& job) {
  std::array<std::size_t*, 3> counts{};
  bool is_over = false;
  const auto ask = [&](std::size_t at, std::size_t most, auto& by_key, std::uint64_t key) {
    if (most == 0) return;
    counts.at(at) = &by_key[key];
    is_over |= *counts.at(at) >= most;
  };
  ask(0, settings_.max_tested_of_user, by_user_, job.user);
  ask(1, settings_.max_tested_of_user_in_partition, by_user_and_partition_,
      std::uint64_t{job.user} << 32U | job.partition);
  if (job.charge && job.charge->association)
    ask(2, settings_.max_tested_of_association, by_association_, job.charge->association->id);
  if (is_over) return false;
  for (std::size_t* count : counts) {
    if (count) ++*count;
  }
  return true;
}

bool BackfillQuotas::take_shares(const PartitionCandidate& job, WaitingQueue& queue) {
  std::size_t& in_partition = partitions_[job.partition].tested;
  if (settings_.max_tested_in_partition != 0 && in_partition >= settings_.max_tested_in_partition) {
    if (!job.reservation) queue.skip_line(job.line);
    return false;
  }
  if (settings_.limits_owners() && !take_of_owner(job)) {
    if (!job.reservation) queue.skip_lane();
    return false;
  }
  ++in_partition;
  return true;
}

bool BackfillQuotas::admits_task(SubmissionId array) const {
  const auto known = waiting_tasks_.find(array);
  return known == waiting_tasks_.end() || known->second < settings_.max_reserved_of_array;
}

bool BackfillQuotas::may_reserve(std::uint32_t partition) const {
  return settings_.max_reserved_in_partition == 0 ||
         partitions_[partition].reserved < settings_.max_reserved_in_partition;
}

}  // namespace confc::scheduling
