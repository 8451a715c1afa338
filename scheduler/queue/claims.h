#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/queue/settings.h"
#include "scheduler/queue/wait_cause.h"
#include "scheduler/queue/waiting_queue.h"

// The main scheduler lets no job overtake one that waits for nodes: the waiting job claims them.
namespace confc::scheduling {

struct NodeClaim {
  QueueEntry entry;
  PendingReason reason = PendingReason::resources;
  // With neither, it claims only the nodes that its -w names, or those of its reservation.
  bool closes_partition = true;
  bool closes_reservation = false;
  // A job that may leave its reservation claims the partition's unreserved nodes. The next job that has no
  // reservation there is turned back, and closes the partition.
  bool blocks_partition = false;
  bool ends_pass = false;  // which closes every line
};

// Not below bf_min_age_reserve, or below MinPrioThresh or else bf_min_prio_reserve. Both schedulers ask.
bool may_hold_back_others(const Cluster& cluster, const BackfillSettings& settings, const QueueEntry& entry,
                          SimTime age);

// As -N2 -w n[1-2] does.
bool names_all_its_nodes(const PartitionCandidate& job);

// What some claims leave to the jobs behind them.
class Unclaimed {
 public:
  explicit Unclaimed(const Scheduler& scheduler);

  void reset();
  void subtract(const NodeClaim& claim);

  bool is_everything() const { return is_everything_; }
  const Bits& nodes() const;
  const Bits& closed_lines() const { return closed_; }
  bool is_blocked(std::uint32_t partition) const {
    return closed_.test(partition) || blocked_.test(partition);
  }
  bool turns_back(const PartitionCandidate& job) const {
    return !job.reservation && blocked_.test(job.partition);
  }
  std::uint64_t fingerprint() const { return fingerprint_; }  // of the claims and their order

 private:
  const Scheduler* scheduler_;
  bool is_everything_ = true;
  // Most passes end without asking for the nodes, so claims are taken out of them only when one does.
  mutable Bits nodes_;
  mutable bool has_nodes_ = false;
  mutable std::vector<NodeClaim> unapplied_;
  Bits closed_;
  Bits blocked_;
  std::uint64_t fingerprint_ = 0;
};

// Empty when a job that waits for this reason is simply passed over. It has been eligible `since`.
std::optional<NodeClaim> claim_of(Scheduler& scheduler, const ScheduleSettings& settings,
                                  const QueueEntry& entry, SimTime since, const WaitCause& cause,
                                  const Unclaimed& left);

// The claims of one walk of the queue, in its order.
class ClaimList {
 public:
  explicit ClaimList(const Scheduler& scheduler);

  void clear();
  void add(const NodeClaim& claim);
  void drop_from(const QueueEntry& first);

  const std::vector<NodeClaim>& all() const { return claims_; }
  const Unclaimed& left() const { return left_; }
  // Valid until the list changes.
  const Unclaimed& left_for(const QueueEntry& entry) const;
  // Whether a job ahead of the entry has closed its line.
  bool shuts_out(const QueueEntry& entry) const;
  // That, or it is the entry which is turned back and closes the line.
  bool passes_over(const QueueEntry& entry) const {
    return shuts_out(entry) ||
           (left_.turns_back(*entry.candidate) && left_for(entry).turns_back(*entry.candidate));
  }
  bool ends_before(const QueueEntry& entry) const {
    return !claims_.empty() && claims_.back().ends_pass && claims_.back().entry < entry;
  }

 private:
  std::size_t count_ahead_of(const QueueEntry& entry) const;

  const Scheduler& scheduler_;
  std::vector<NodeClaim> claims_;
  std::vector<std::size_t> closed_by_;  // by line, where it is closed
  Unclaimed left_;
  mutable std::map<std::size_t, Unclaimed> left_by_first_;  // so many claims; only those that were asked for
};

}  // namespace confc::scheduling
