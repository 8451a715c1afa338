#include "scheduler/queue/suspended_cores.h"

#include <utility>

namespace confc::scheduling {

SuspendedCores::SuspendedCores(Scheduler& scheduler, const RunningJobs& running_jobs, std::uint32_t rank,
                               Bits& nodes)
    : scheduler_(scheduler) {
  for (const auto& [key, running] : running_jobs.suspended()) {
    if (running->candidate->rank < rank) break;
    const Allocation& allocation = running->allocation;
    const Island& island = running_jobs.island_of(allocation.partition);
    Allocation cores{
        .partition = allocation.partition, .layer = allocation.layer, .sharing = allocation.sharing};
    for (const NodeShare& share : allocation.nodes) {
      if (allocation.sharing == NodeSharing::whole_node || !island.open.test(share.node))
        nodes.reset(share.node);
      if (nodes.test(share.node)) cores.nodes.push_back({.node = share.node, .cores = share.cores});
    }
    if (!cores.nodes.empty()) scheduler_.resume(held_.emplace_back(std::move(cores)));
  }
}

SuspendedCores::~SuspendedCores() {
  for (const Allocation& cores : held_) scheduler_.suspend(cores);
}

}  // namespace confc::scheduling
