#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <tuple>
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
  bool has_weights = false;  // its nodes differ in Weight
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

  const RunningJob* find(JobIndex job) const { return job < by_job_.size() ? by_job_[job] : nullptr; }
  // In the order of the jobs, without those that have ended and only run their epilog.
  std::vector<const RunningJob*> all() const;
  std::size_t count() const { return slots_.size() - vacant_.size(); }  // with those
  // These two, one after the other, fetch what find() leads to.
  void prefetch_index(JobIndex job) const {
    if (job < by_job_.size()) __builtin_prefetch(static_cast<const void*>(&by_job_[job]));
  }
  void prefetch_job(JobIndex job) const {
    if (const RunningJob* running = find(job)) {
      __builtin_prefetch(running);
      __builtin_prefetch(&running->start);
      __builtin_prefetch(&running->suspended);
    }
  }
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

  const NodeAmounts& capacity(NodeId node) const { return kind_of(node).capacity; }
  std::int64_t free_cpus(NodeId node) const { return nodes_[node].free_cpus; }
  // By one job, which has a time limit.
  bool is_filled(NodeId node) const { return nodes_[node].filled_until != never; }
  NodeAmounts room(NodeId node) const {
    return {free_cpus(node), shared_[node].free_memory, shared_[node].free_gpus};
  }
  // The same by then, if jobs run to their time limits. It is kept only for backfill.
  NodeAmounts room_at(NodeId node, SimTime time) const {
    if (time >= nodes_[node].filled_until) return capacity(node);
    NodeAmounts amounts = room(node);
    for (const NodeTenant& tenant : shared_[node].tenants)
      amounts.add(tenant.held, tenant.end <= time ? 1 : 0);
    return amounts;
  }
  // Fetches what room_at() reads, where there is enough for that to pay.
  void prefetch_nodes(std::span<const NodeRelease> releases) const;
  std::uint64_t weight(NodeId node) const { return kind_of(node).weight; }
  NodeId alike_end(NodeId node) const { return kind_of(node).end; }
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
      for (++share;
           share != allocation.nodes.end() && share->node == nodes.end && nodes.end < most &&
           share->memory == share[-1].memory && share->cpus == share[-1].cpus &&
           share->cores == share[-1].cores && (share->gres.empty() ? 0 : gpus_in(*share)) == amounts.gpus;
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
  // Neighbours that differ only in their jobs.
  struct NodeKind {
    NodeAmounts capacity;
    std::uint64_t weight = 0;
    std::uint32_t island = ~0U;
    bool overbooks = false;
    NodeId end = 0;

    bool operator==(const NodeKind&) const = default;
  };
  // All that a job reads or changes of a node that it fills. Ten thousand of these stay in the CPU's cache.
  struct NodeUse {
    SimTime filled_until = never;
    std::int32_t free_cpus = 0;
    std::uint32_t jobs = 0;
  };
  // Of the jobs that take only a part of a node.
  struct SharedUse {
    std::int64_t free_memory = 0;
    std::int64_t free_gpus = 0;
    std::vector<NodeTenant> tenants;
  };

  const NodeKind& kind_of(NodeId node) const { return kinds_[kind_of_[node]]; }
  void find_kinds();
  void find_islands();
  void index(const RunningJob& running, int sign, int jobs = 0);
  void share(NodeId node, const NodeTenant& tenant, int sign, bool is_planned);
  void add_cpus(NodeId node, std::int64_t cpus);
  bool fill_at_once(NodeSpan span, int sign);
  std::pair<std::int64_t, std::uint32_t> suspended_key(const RunningJob& running) const;

  Scheduler& scheduler_;
  const ScheduleSettings& settings_;
  PreemptionRules preemption_;
  std::deque<RunningJob> slots_;
  std::vector<RunningJob*> vacant_;
  std::vector<RunningJob*> by_job_;
  std::map<JobIndex, RunningJob*> epilogs_;
  std::vector<NodeKind> kinds_;
  std::vector<std::uint32_t> kind_of_;
  std::vector<NodeUse> nodes_;
  std::vector<SharedUse> shared_;
  std::vector<Island> islands_;
  std::vector<std::uint32_t> island_of_partition_;
  std::vector<Preemptable> preemptable_;
  std::map<std::pair<std::int64_t, std::uint32_t>, const RunningJob*> suspended_;  // the highest rank first
  JobIndex last_epilog_ = no_index;    // they count down, clear of the jobs
  std::vector<NodeRelease> releases_;  // kept only for its memory
};

}  // namespace confc::scheduling
