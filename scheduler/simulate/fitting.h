#pragma once

#include <cstddef>
#include <optional>

#include "compiler/model/cluster.h"
#include "scheduler/accounting/starting_state.h"
#include "scheduler/workload/workload.h"

// Changes jobs as their owners would under another configuration, where taking them as they are would only
// drop them.
namespace confc::scheduling {

struct FittingTerms {
  const Cluster* before = nullptr;  // what the configuration is compared with, if anything
  bool keeps_time_limits = false;
};

// The jobs that count, and that were changed.
struct Adjustments {
  std::size_t shortened = 0;    // they asked for more than MaxTime or MaxWall, and now ask for that
  std::size_t need_longer = 0;  // those of them that it ends early
  double lost_cpu_hours = 0;    // the work that these no longer do
  std::size_t unreserved = 0;   // their reservation is gone, so they run without
};

struct FittedWorkload {
  std::optional<Workload> workload;  // empty when no job is changed
  Adjustments adjustments;
};

// A job is shortened only if it really ran, or `before` allows its time limit.
FittedWorkload fit_workload(const Workload& workload, const Cluster& cluster, const StartingState& start,
                            const FittingTerms& terms);

}  // namespace confc::scheduling
