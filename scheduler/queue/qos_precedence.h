#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/accounting/charge.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// Under preempt/qos, Slurm puts a job behind those that may preempt it, and compares other jobs by priority.
// No one order does both. The nearest is that a QOS falls behind for as long as one of its preemptors waits.
class QosPrecedence {
 public:
  explicit QosPrecedence(const Scheduler& scheduler);

  // Class 0 has the jobs that neither preempt nor are preempted.
  std::uint32_t class_count() const { return static_cast<std::uint32_t>(classes_.size()); }
  std::uint32_t class_of(const PartitionCandidate& job) const {
    return class_of_qos_.empty() || !job.charge || !job.charge->qos ? 0 : class_of_qos_[job.charge->qos->id];
  }
  void count_waiting(std::uint32_t of_class, int jobs);
  // Brings the ranks up to date. Returns whether jobs that wait have changed places.
  bool refresh() { return is_stale_ && rank_again(); }
  // A PartitionCandidate::rank, as the jobs that wait make it.
  std::uint32_t rank(std::uint32_t of_class, std::uint32_t fixed) const {
    constexpr unsigned shift = PartitionCandidate::preemption_rank_shift;
    return classes_[of_class].rank << shift | (fixed & ((1U << shift) - 1));
  }
  // Whether a job waits that is neither above the victim of another nor below that other. Slurm compares it
  // with both by priority, so its sort can end in any order.
  bool is_loose() const;

 private:
  struct QosClass {
    std::vector<std::uint32_t> victims;
    std::int64_t waiting = 0;
    std::uint32_t rank = highest_preemption_rank;
  };

  bool rank_again();

  std::vector<QosClass> classes_{1};
  std::vector<std::uint32_t> class_of_qos_;
  int classes_waiting_ = 0;
  bool is_stale_ = false;
};

}  // namespace confc::scheduling
