#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/queue/preemption_rules.h"
#include "scheduler/queue/settings.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// Amounts on one node. Oversubscription can take what is left below zero.
struct NodeAmounts {
  std::int64_t cpus = 0;
  std::int64_t memory = 0;
  std::int64_t gpus = 0;

  void add(const NodeAmounts& other, int sign);
  auto operator<=>(const NodeAmounts&) const = default;
};

struct RunningJob {
  JobIndex job = 0;
  std::uint32_t order = 0;  // of submission
  Allocation allocation;
  SimTime start = 0;
  SimTime expected_end = never;  // by its time limit
  const PartitionCandidate* candidate = nullptr;
  SimTime first_end = never;  // the same before any suspension, which is what limits count
  double priority = 0;        // at its start; set only where jobs may be preempted
  SimTime exempt_until = 0;   // from preemption; 0 once it is not
  bool suspended = false;
};

// Partitions that share nodes, directly or through others. Jobs of different islands never compete.
struct Island {
  Bits nodes;
  Bits open;  // the nodes that can take another job now
  std::int64_t open_nodes = 0;
  std::int64_t open_cpus = 0;
  bool overbooks = false;   // jobs may share a CPU, so the counts prove nothing
  std::uint64_t epoch = 1;  // rises whenever a job that did not fit might now
  std::map<std::pair<SimTime, JobIndex>, const RunningJob*> by_end;  // kept only for backfill
};

// The jobs that hold resources, indexed for backfill and preemption. Every change goes to the scheduler too.
class RunningJobs {
 public:
  // The cheapest to preempt come first.
  using Preemptable = std::map<std::pair<std::int64_t, std::uint32_t>, const RunningJob*>;

  RunningJobs(Scheduler& scheduler, const ScheduleSettings& settings);

  const RunningJob& add(RunningJob running);
  void remove(JobIndex job);
  void suspend(JobIndex job);
  void resume(JobIndex job, SimTime expected_end);
  void end_exemption(JobIndex job);
  void set_usable(NodeId node, bool usable);
  // Call it when jobs that did not fit might now, although none has ended.
  void note_change();

  const RunningJob* find(JobIndex job) const;
  const std::unordered_map<JobIndex, RunningJob>& all() const { return running_; }
  const PreemptionRules& preemption() const { return preemption_; }
  const PreemptClass& preempt_class(const RunningJob& running) const {
    return preemption_[preemption_.class_of(*running.candidate)];
  }
  const Preemptable& preemptable(std::uint32_t of_class) const { return preemptable_[of_class]; }
  const std::map<std::pair<std::int64_t, std::uint32_t>, const RunningJob*>& suspended() const {
    return suspended_;
  }
  // Takes out the nodes on which a job of this rank or a higher one waits to resume.
  void keep_for_suspended(std::uint32_t rank, Bits& nodes) const;

  const std::vector<Island>& islands() const { return islands_; }
  std::uint32_t island_index(std::uint32_t partition) const { return island_of_partition_[partition]; }
  const Island& island_of(std::uint32_t partition) const { return islands_[island_index(partition)]; }

  const NodeAmounts& capacity(NodeId node) const { return nodes_[node].capacity; }
  const NodeAmounts& room(NodeId node) const { return nodes_[node].room; }
  std::uint32_t job_count(NodeId node) const { return nodes_[node].jobs; }
  std::int64_t gpus_in(const NodeShare& share) const;
  // What a job keeps from others on one of its nodes.
  NodeAmounts held(const Allocation& allocation, const NodeShare& share) const;

 private:
  struct NodeUse {
    NodeAmounts capacity;
    NodeAmounts room;
    std::uint32_t jobs = 0;
    std::uint32_t island = ~0U;
    bool overbooks = false;
    std::int64_t counted_cpus = 0;  // in its island's open_cpus
  };

  void find_islands();
  void index(const RunningJob& running, int sign);
  void refresh(NodeId node);
  std::pair<std::int64_t, std::uint32_t> suspended_key(const RunningJob& running) const;

  Scheduler& scheduler_;
  const ScheduleSettings& settings_;
  PreemptionRules preemption_;
  std::unordered_map<JobIndex, RunningJob> running_;
  std::vector<NodeUse> nodes_;
  std::vector<Island> islands_;
  std::vector<std::uint32_t> island_of_partition_;
  std::vector<Preemptable> preemptable_;
  std::map<std::pair<std::int64_t, std::uint32_t>, const RunningJob*> suspended_;  // the highest rank first
};

}  // namespace confc::scheduling
