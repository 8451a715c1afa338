#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scheduler/queue/preemption_rules.h"
#include "scheduler/simulate/place.h"

namespace confc {

// Finds what could make a job that waits or has waited in a Placer fare otherwise in Slurm, which also
// backfills and preempts. Make it after the last submission.
class QueueDoubts {
 public:
  explicit QueueDoubts(Placer& placer);

  // A sentence without a capital or a full stop; mostly empty.
  std::string_view of(std::size_t job);

 private:
  std::string_view find(const JobOwner& owner, const PartitionCandidate& job);
  std::string_view find_for_components(std::span<const JobIndex> components);
  bool has_victims(const PartitionCandidate& job) const;

  scheduling::QueueEngine& engine_;
  scheduling::ScheduleSettings settings_;
  scheduling::PreemptionRules preemption_;
  bool has_loose_order_;
  std::vector<Bits> nodes_by_class_;  // on which jobs of each class of preemption run
  std::unordered_map<const PartitionCandidate*, std::string_view> known_;
};

}  // namespace confc
