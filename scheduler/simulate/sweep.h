#pragma once

#include <string>
#include <string_view>

#include "scheduler/simulate/summary.h"

namespace confc::scheduling {

// That the 95th percentile of the waits be no longer than this.
struct WaitGoal {
  std::string partition;  // empty for all jobs
  SimTime seconds = 0;
};

// The total for an empty name; null where there is no such partition.
const PartitionSummary* part_of(const Summary& summary, std::string_view partition);

// Short waits do not count where they come from turning away jobs that ran `before`.
bool meets(const WaitGoal& goal, const Summary& before, const Summary& after);

}  // namespace confc::scheduling
