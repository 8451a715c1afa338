#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/job/reason.h"

namespace confc {

namespace scheduling {
struct Demand;
}

// An admitted job in one of the partitions that it asked for.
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
  std::uint32_t user = 0;  // as Scheduler::user_id numbers them

  auto operator<=>(const PartitionCandidate&) const = default;
};

struct AdmittedJob {
  std::vector<PartitionCandidate> candidates;  // never empty; in the order that Slurm tries them

  auto operator<=>(const AdmittedJob&) const = default;
};

}  // namespace confc
