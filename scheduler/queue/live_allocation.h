#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "live/snapshot.h"
#include "scheduler/job/job_request.h"
#include "scheduler/scheduler.h"

// From what Slurm says that jobs hold to what the scheduler counts.
namespace confc::scheduling {

// Those of a host list that the cluster has, ascending.
std::vector<NodeId> nodes_named(const Cluster& cluster, std::string_view list);

// The exact cores, memory and devices of a running job, on those of its nodes that the cluster has. Empty
// when the snapshot does not tell them, or the cluster has none of the nodes.
std::optional<Allocation> exact_allocation(Scheduler& scheduler, const live::LiveJob& job,
                                           const JobRequest& request, std::uint32_t partition);

// What a node reports as in use beyond the jobs that the scheduler has, as when PrivateData hides the others.
// Slurm does not tell which cores those are. Empty when nothing is left over.
std::optional<Allocation> unseen_allocation(Scheduler& scheduler, NodeId id, const live::LiveNode& node);

}  // namespace confc::scheduling
