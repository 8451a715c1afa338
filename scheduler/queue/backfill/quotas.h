#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "scheduler/queue/settings.h"
#include "scheduler/queue/waiting_queue.h"

namespace confc::scheduling {

// Slurm's own limits on one backfill pass: whose jobs it tests, and how many reservations it makes.
class BackfillQuotas {
 public:
  BackfillQuotas(const BackfillSettings& settings, std::size_t partitions)
      : settings_(settings), partitions_(partitions) {}

  void begin();
  // Counts the job as tested, unless it is over a quota. The walk then skips the like of it.
  bool take(const QueueEntry& entry, WaitingQueue& queue) {
    if (has_shares_ && !take_shares(*entry.candidate, queue)) return false;
    ++tested_;
    return true;
  }
  bool is_used_up() const {
    return tested_ >= settings_.max_tested ||
           (settings_.max_started != 0 && started_ >= settings_.max_started);
  }
  void count_start() { ++started_; }
  std::size_t started() const { return started_; }

  // bf_max_job_array_resv: whether a further task of this array is looked at.
  bool admits_task(SubmissionId array) const;
  void count_waiting_task(SubmissionId array) { ++waiting_tasks_[array]; }

  // bf_job_part_count_reserve
  bool may_reserve(std::uint32_t partition) const;
  void count_reservation(std::uint32_t partition) { ++partitions_[partition].reserved; }
  void forget_reservations();

 private:
  struct PartitionCounts {
    std::size_t tested = 0;
    std::size_t reserved = 0;
  };

  bool take_shares(const PartitionCandidate& job, WaitingQueue& queue);
  bool take_of_owner(const PartitionCandidate& job);

  const BackfillSettings& settings_;
  bool has_shares_ = settings_.max_tested_in_partition != 0 || settings_.limits_owners();
  std::size_t tested_ = 0;
  std::size_t started_ = 0;
  std::vector<PartitionCounts> partitions_;
  std::unordered_map<std::uint64_t, std::size_t> by_user_;
  std::unordered_map<std::uint64_t, std::size_t> by_user_and_partition_;
  std::unordered_map<std::uint64_t, std::size_t> by_association_;
  std::unordered_map<SubmissionId, std::size_t> waiting_tasks_;
};

}  // namespace confc::scheduling
