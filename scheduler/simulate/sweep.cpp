#include "scheduler/simulate/sweep.h"

#include <algorithm>

namespace confc::scheduling {

const PartitionSummary* part_of(const Summary& summary, std::string_view partition) {
  if (partition.empty()) return &summary.total;
  const auto found = std::ranges::find(summary.partitions, partition, &PartitionSummary::name);
  return found == summary.partitions.end() ? nullptr : &*found;
}

bool meets(const WaitGoal& goal, const Summary& before, const Summary& after) {
  const PartitionSummary* part = part_of(after, goal.partition);
  return part && part->waits.p95 && *part->waits.p95 <= goal.seconds &&
         after.total.never_ran <= before.total.never_ran;
}

}  // namespace confc::scheduling
