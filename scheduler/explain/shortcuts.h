#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "scheduler/queue/preemption_rules.h"
#include "scheduler/simulate/place.h"

namespace confc {

// How Slurm may start a job that waits in a Placer, which neither backfills nor preempts.
enum class Shortcut : std::uint8_t { backfill, preemption };

// Make it after the last submission.
class ShortcutFinder {
 public:
  explicit ShortcutFinder(Placer& placer);

  std::optional<Shortcut> of(std::size_t job);

 private:
  std::optional<Shortcut> find(const JobOwner& owner, const PartitionCandidate& job);
  bool has_victims(const PartitionCandidate& job) const;

  scheduling::QueueEngine& engine_;
  scheduling::ScheduleSettings settings_;
  scheduling::PreemptionRules preemption_;
  std::vector<Bits> nodes_by_class_;  // on which jobs of each class of preemption run
  std::unordered_map<const PartitionCandidate*, std::optional<Shortcut>> known_;
};

}  // namespace confc
