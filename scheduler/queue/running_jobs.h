#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/queue/preemption_rules.h"
#include "scheduler/queue/releases.h"
#include "scheduler/queue/settings.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// Amounts on one node. Oversubscription can take what is left below zero.
struct NodeAmounts {
  std::int64_t cpus = 0;
  std::int64_t memory = 0;
  std::int64_t gpus = 0;

  void add(const NodeAmounts& other, int sign) {
    cpus += sign * other.cpus;
    memory += sign * other.memory;
    gpus += sign * other.gpus;
  }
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
  SimTime allocated = 0;      // before `start` when its nodes had to boot
  double priority = 0;        // at its start; set only where jobs may be preempted
  SimTime exempt_until = 0;   // from preemption; 0 once it is not
  bool suspended = false;
};

// Partitions that share nodes, directly or through others. Jobs of different islands never compete.
struct Island {
  Bits nodes;
  NodeSpan span;  // from its first node to its last
  Bits open;      // the nodes that can take another job now
  std::int64_t open_nodes = 0;
  std::int64_t open_cpus = 0;
  bool overbooks = false;    // jobs may share a CPU, so the counts prove nothing
  std::uint64_t epoch = 1;   // rises whenever a job that did not fit might now
  ReleaseSchedule releases;  // kept only for backfill
};

// The jobs that hold resources, indexed for backfill and preemption. Every change goes to the scheduler too.
class RunningJobs {
 public:
  // The cheapest to preempt come first.
  using Preemptable = std::map<std::pair<std::int64_t, std::uint32_t>, const RunningJob*>;

  RunningJobs(Scheduler& scheduler, const ScheduleSettings& settings);

  const RunningJob& add(RunningJob running);
  Allocation remove(JobIndex job);
  void suspend(JobIndex job);
  void resume(JobIndex job, SimTime expected_end);
  void end_exemption(JobIndex job);
  // The job has ended, but keeps its nodes until then under the index that this returns.
  JobIndex begin_epilog(JobIndex job, SimTime until);
  void set_usable(NodeId node, bool usable);
  // Call it when jobs that did not fit might now, although none has ended.
  void note_change();

  const RunningJob* find(JobIndex job) const;
  const std::unordered_map<JobIndex, RunningJob>& all() const { return running_; }
  const PreemptionRules& preemption() const { return preemption_; }
  const PreemptClass& preempt_class(const RunningJob& running) const {
    return preemption_[preemption_.class_of(*running.candidate)];
  }
  bool has_victims_for(const PartitionCandidate& job) const;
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
  // The same by then, if jobs run to their time limits. It is kept only for backfill.
  NodeAmounts room_at(NodeId node, SimTime time) const {
    const NodeUse& use = nodes_[node];
    if (time >= use.filled_until) return use.capacity;
    NodeAmounts room = use.room;
    for (const NodeTenant& tenant : use.tenants) {
      if (tenant.end <= time) room.add(tenant.held, +1);
    }
    return room;
  }
  std::uint64_t weight(NodeId node) const { return nodes_[node].weight; }
  NodeId alike_end(NodeId node) const { return nodes_[node].alike_end; }  // in capacity and Weight
  std::uint32_t job_count(NodeId node) const { return nodes_[node].jobs; }
  std::int64_t gpus_in(const NodeShare& share) const;
  // What a job keeps from others on one of its nodes.
  NodeAmounts held(const Allocation& allocation, const NodeShare& share) const;
  // Visits the job's nodes with what it holds of each, and neighbours that it fills all at once.
  template <typename Visit>
  void for_each_span(const RunningJob& running, Visit visit) const {
    const Allocation& allocation = running.allocation;
    const bool overbooks = island_of(allocation.partition).overbooks;
    for (auto share = allocation.nodes.begin(); share != allocation.nodes.end();) {
      const NodeAmounts amounts = held(allocation, *share);
      NodeSpan nodes{share->node, share->node + 1};
      const NodeId most =
          !overbooks && amounts.cpus == capacity(nodes.first).cpus ? alike_end(nodes.first) : 0;
      for (++share; share != allocation.nodes.end() && share->node == nodes.end && nodes.end < most &&
                    share->memory == share[-1].memory && share->cpus == share[-1].cpus &&
                    share->cores == share[-1].cores && gpus_in(*share) == amounts.gpus;
           ++share)
        ++nodes.end;
      visit(nodes, amounts);
    }
  }

 private:
  struct NodeTenant {
    SimTime end = 0;
    NodeAmounts held;

    bool operator==(const NodeTenant&) const = default;
  };
  struct NodeUse {
    NodeAmounts capacity;
    NodeAmounts room;
    SimTime filled_until = never;     // by one job
    std::vector<NodeTenant> tenants;  // the others
    std::uint64_t weight = 0;
    NodeId alike_end = 0;
    std::uint32_t jobs = 0;
    std::uint32_t island = ~0U;
    bool overbooks = false;
    std::int64_t counted_cpus = 0;  // in its island's open_cpus
  };

  void find_islands();
  void index(const RunningJob& running, int sign, int jobs = 0);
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
  JobIndex last_epilog_ = no_index;  // they count down, clear of the jobs
};

}  // namespace confc::scheduling
