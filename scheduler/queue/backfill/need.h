#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/queue/running_jobs.h"

namespace confc::scheduling {

// What a node must have free to be of any use to a job.
struct NodeNeed {
  std::size_t eligible_hash = 0;
  NodeAmounts least;
  std::int64_t memory_per_cpu = 0;
  bool whole = false;

  bool is_met_by(const NodeAmounts& room, bool is_idle) const {
    if (whole) return is_idle;
    return room.cpus >= least.cpus && room.gpus >= least.gpus &&
           (least.memory == 0 || room.memory >= least.memory);
  }
  std::int64_t cpus_in(const NodeAmounts& room) const {
    return memory_per_cpu == 0 || room.cpus * memory_per_cpu <= room.memory ? room.cpus
                                                                            : room.memory / memory_per_cpu;
  }
  auto operator<=>(const NodeNeed&) const = default;
};

// Planning counts CPUs, memory and GPUs, and does not ask which cores or devices they are.
struct Need {
  const Bits* eligible = nullptr;
  const Bits* required = nullptr;  // null when no node is
  std::int64_t required_count = 0;
  std::int64_t nodes = 1;
  std::int64_t cpus = 1;
  NodeNeed per_node;
  bool is_choosy = true;   // it names nodes, or some of the island are not eligible
  std::uint32_t kind = 0;  // the same for equal `per_node`; they count from 0
};

// Works out the need of each demand once.
class NeedBook {
 public:
  NeedBook(Scheduler& scheduler, const RunningJobs& running_jobs)
      : scheduler_(scheduler), running_jobs_(running_jobs) {}

  // Null when the job would not fit even if no other ran.
  const Need* of(const PartitionCandidate& job) {
    return job.demand_id < known_.size() && known_[job.demand_id] ? *known_[job.demand_id] : work_out(job);
  }

 private:
  const Need* work_out(const PartitionCandidate& job);

  Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  std::vector<std::optional<const Need*>> known_;
  std::deque<Need> needs_;
  std::map<NodeNeed, std::uint32_t> kinds_;
};

}  // namespace confc::scheduling
