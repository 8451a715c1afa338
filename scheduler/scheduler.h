#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "compiler/source/result.h"
#include "scheduler/admission/candidate.h"
#include "scheduler/admission/limit.h"
#include "scheduler/job/reason.h"
#include "scheduler/state/allocation.h"
#include "scheduler/state/bits.h"

// Admission and node selection on a cluster whose state changes. It knows no queue, and of time only what
// ClusterPolicy::now is set to.
namespace confc {

namespace scheduling {
class LimitChecks;
class LimitSet;
struct ClusterPolicy;
struct StartingState;
}  // namespace scheduling

using Selection = tl::expected<Allocation, PendingReason>;

// One node of an allocation as `scontrol show job -d` prints it.
struct ShareText {
  std::uint32_t cpus = 0;  // how many `cpu_ids` lists
  std::string cpu_ids;     // "0-1,8"
  std::string gres;        // "gpu:v100:1(IDX:0)", or empty
};

// Not safe to share between threads, but two schedulers may share a Cluster, which must outlive them.
class Scheduler {
 public:
  // Nodes begin idle and in their configured states: CLOUD is off; DOWN, DRAIN, FAIL and FUTURE are unusable.
  explicit Scheduler(const Cluster& cluster, scheduling::LimitKinds limits = scheduling::all_limits());
  // With the time, the usage so far and the users' groups, on which policy depends.
  Scheduler(const Cluster& cluster, const scheduling::StartingState& start,
            scheduling::LimitKinds limits = scheduling::all_limits());
  Scheduler(Scheduler&& other) noexcept;
  Scheduler& operator=(Scheduler&& other) noexcept;
  ~Scheduler();

  const Cluster& cluster() const;

  // What slurmctld does on submission, whatever runs now; Error::cause is its message,
  // and Error::remedy our explanation where one is at hand. An array is admitted
  // once, for all its tasks. Holds, dependencies and begin times are the queue's business.
  Result<AdmittedJob> admit(const JobRequest& request, const Arrival& arrival = {});
  // For a job that runs already. It has no demand, so no nodes can be selected for it.
  PartitionCandidate running_candidate(const JobRequest& request, std::uint32_t partition);

  // The queue asks them before it selects nodes, and tells them what its jobs do.
  scheduling::LimitSet& limits();
  scheduling::LimitChecks& checks();  // those of associations and QOS
  scheduling::ClusterPolicy& policy();
  const scheduling::ClusterPolicy& policy() const;
  std::uint32_t line_count() const;  // see PartitionCandidate::line

  // Where the job would start now, on nodes of `within` when given. It changes nothing but caches.
  Selection select(const PartitionCandidate& job, const Bits* within = nullptr);
  // The same, without the cost of finding out why not.
  std::optional<Allocation> try_select(const PartitionCandidate& job, const Bits* within);
  // The same as if no job ran, for planning a later start on nodes that will be free by then.
  Selection select_on_idle(const PartitionCandidate& job, const Bits* within = nullptr);
  // What squeue shows in the place of Resources for a job that select() refuses, as "No suitable topology
  // unit found"; mostly empty.
  std::string_view topology_reason(const PartitionCandidate& job, const Bits* within = nullptr) const;
  // For how many seconds from its first attempt a job insists on --switches; 0 if it does not.
  std::uint64_t switch_patience(const PartitionCandidate& job) const;
  // The same job after that time.
  PartitionCandidate without_switch_limit(const PartitionCandidate& job);
  // For Allocation::user. A job without a user has 0.
  std::uint32_t user_id(const std::string& name);
  // Whether reservations leave it too few nodes for now, even once all are idle.
  bool is_kept_out(const PartitionCandidate& job) const;
  // Its eligible nodes, less those of the reservations in its way.
  Bits nodes_left_to(const PartitionCandidate& job) const;
  // Whether running jobs close any of these nodes to a job that shares in this way.
  bool has_closed_nodes(NodeSharing sharing, const Bits& nodes) const;
  // Whether they close some to it, and the others would not do even if idle.
  bool lacks_open_nodes(const PartitionCandidate& job) const;
  // Whether nodes would be chosen for it now, on which it then does not fit.
  bool fails_in_layout(const PartitionCandidate& job) const;
  // False only when select() is sure to fail. It takes constant time.
  bool may_fit(const PartitionCandidate& job) const;
  // The nodes that have the hardware and the features for some part of the job, and those that -w names.
  const Bits& eligible_nodes(const PartitionCandidate& job) const;
  const Bits& required_nodes(const PartitionCandidate& job) const;
  bool names_node_outside(const PartitionCandidate& job, const Bits& nodes) const;
  // Every core of these ascending nodes, whatever runs there.
  Allocation whole_nodes(std::uint32_t partition, const std::vector<NodeId>& nodes) const;

  // Commit only what select() just gave, or what was just released: so a preemption is tried by releasing
  // the victims, selecting, and committing those again that may stay.
  void commit(const Allocation& allocation);
  void release(const Allocation& allocation);
  // A suspended job gives up its cores and keeps its memory and GRES. Resume it before releasing it.
  void suspend(const Allocation& allocation);
  void resume(const Allocation& allocation);
  bool can_resume(const Allocation& allocation) const;

  void set_power(NodeId node, NodePower power);
  NodePower power(NodeId node) const;
  void set_usable(NodeId node, bool usable);  // false for a node that is down, drained or powering down

  const Bits& usable_nodes() const { return *usable_; }
  const Bits& idle_nodes() const;  // those that hold no job, usable or not
  const Bits& partition_nodes(std::uint32_t partition) const;
  Bits unreserved_nodes(std::uint32_t partition) const;
  std::uint32_t partition_tier(std::uint32_t partition) const;

  ShareText describe(const NodeShare& share) const;
  const GresName& gres_name(std::uint32_t pool) const;
  std::uint64_t gres_total(NodeId node, std::string_view name) const;

  struct State;
  State& state() { return *state_; }  // for explanations

 private:
  std::unique_ptr<State> state_;
  const Bits* usable_;  // in state_; the queue asks for every node that it takes or frees
};

}  // namespace confc
