#pragma once

#include <algorithm>
#include <map>

#include "scheduler/admission/demand.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// A job with too few nodes left to it shows ReqNodeNotAvail and holds nobody back. Once another job closes
// one of those nodes, it waits for Resources and closes its partition. This watches the nodes of all such
// jobs.
class ShortageWatch {
 public:
  explicit ShortageWatch(const Scheduler& scheduler) : scheduler_(scheduler) {}

  void clear() { watched_.clear(); }

  void add(const PartitionCandidate& job, const Bits& unclaimed) {
    watched_.try_emplace(job.demand->sharing, unclaimed.size()).first->second |=
        scheduler_.nodes_left_to(job) & unclaimed;
  }

  bool has_turned() const {
    return std::ranges::any_of(
        watched_, [&](const auto& nodes) { return scheduler_.has_closed_nodes(nodes.first, nodes.second); });
  }

 private:
  const Scheduler& scheduler_;
  std::map<NodeSharing, Bits> watched_;
};

}  // namespace confc::scheduling
