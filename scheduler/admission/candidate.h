#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/job/reason.h"

namespace confc {

namespace scheduling {
struct Demand;
struct JobCharge;
struct ReservationRules;
}  // namespace scheduling

// A job's time limit, and where it comes from.
struct JobTime {
  enum class Source : std::uint8_t {
    asked,      // --time or DefaultTime
    limit,      // the job had none, so a limit such as MaxWall gave it one
    partition,  // it has none until it starts, and then gets its partition's
  };
  std::uint64_t minutes = unlimited;
  Source source = Source::asked;

  bool operator==(const JobTime&) const = default;
};

// How a job comes to be judged.
struct Arrival {
  std::int64_t tasks = 1;    // that the limits on submissions count
  bool is_accepted = false;  // slurmctld has it already, so those limits are not asked
};

// An admitted job in one of the partitions that it asked for. With a list of QOS or reservations, there is
// one for each of those too.
struct PartitionCandidate {
  // Requests that differ in nothing that selection reads have the same demand, so when one does not fit,
  // neither do the others. It lives as long as the Scheduler.
  std::uint32_t demand_id = 0;  // counts from 0
  std::uint32_t partition = 0;  // an index into Cluster::partitions
  std::uint64_t time_limit = unlimited;
  PendingReason barred = PendingReason::none;  // a reason that no waiting will lift
  const scheduling::Demand* demand = nullptr;
  std::uint32_t least_nodes = 1;
  std::uint64_t least_cpus = 1;
  std::uint64_t ranked_cpus = 1;                              // that count toward its priority
  std::uint32_t user = 0;                                     // as Scheduler::user_id numbers them
  const scheduling::JobCharge* charge = nullptr;              // null on a cluster without policy
  const scheduling::ReservationRules* reservation = nullptr;  // that it would run in
  const scheduling::Demand* first_demand = nullptr;  // in its first partition, whose TRES its priority weighs
  // A job that waits for nodes holds back the jobs of its line: its reservation, or else its partition.
  std::uint32_t line = 0;
  // The queue goes by this before priority: by who may preempt whom, then reservations, then PriorityTier.
  std::uint32_t rank = 0;
  static constexpr unsigned preemption_rank_shift = 17;
  JobTime::Source time_source = JobTime::Source::asked;
  bool is_attracted = false;  // to a MAGNETIC reservation that it does not name
  bool fits_nowhere = false;  // in its reservation, which Slurm overlooks while others cover that
  // No nodes of this partition suit it, but it has others, so every pass tries it here too.
  bool is_tried_in_vain = false;

  bool is_queued() const { return barred == PendingReason::none || is_tried_in_vain; }
  auto operator<=>(const PartitionCandidate&) const = default;
};

struct AdmittedJob {
  std::vector<PartitionCandidate> candidates;  // never empty; in the order that Slurm tries them
  std::optional<std::uint32_t> priority{};     // set outright, by an operator
  bool names_unknown_reservation = false;
  // Without -N, a job that its first partition shuts out is taken to need more nodes than any other has.
  bool lacks_size = false;

  // The reason with which each pass begins: the last bar among its candidates. A later one that is open lifts
  // it only if it is about the partition's size, time or state.
  PendingReason shown_bar() const;
  bool has_bar() const;  // even if it is lifted

  auto operator<=>(const AdmittedJob&) const = default;
};

}  // namespace confc
