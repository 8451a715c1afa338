#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "scheduler/scheduler.h"

// The queue at one instant: jobs are submitted one after another, and none ends.
namespace confc {

enum class PlacementState : std::uint8_t { running, pending, rejected };

// The fate of one job, or of tasks of one array.
struct Placement {
  PlacementState state = PlacementState::rejected;
  PendingReason reason = PendingReason::none;
  std::string rejection;                  // slurmctld's message
  std::vector<std::uint32_t> partitions;  // the one that it runs in, or those that it waits in
  std::uint64_t time_limit = unlimited;
  Allocation allocation;
  // Of an array, by position among its tasks: each that runs has a Placement, and the rest share the last.
  std::uint32_t first_task = 0;
  std::uint32_t task_count = 1;
};

class InstantQueue {
 public:
  explicit InstantQueue(Scheduler& scheduler);
  ~InstantQueue();

  // Returns the job's number, from 0. The request need not be kept.
  std::size_t submit(const JobRequest& request);
  // Never empty. A later submission can change why a job waits, so ask after the last.
  const std::vector<Placement>& placements(std::size_t job);
  // The nodes that no waiting job keeps from one that is submitted to that partition now.
  const Bits& open_nodes(std::uint32_t partition, std::int64_t nice) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace confc
