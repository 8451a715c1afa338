#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/admission/features.h"
#include "scheduler/job/job_request.h"
#include "scheduler/state/allocation.h"
#include "scheduler/state/site.h"

// A request with its counts derived and a partition's defaults applied. A count of 0 was not given.
namespace confc::scheduling {

struct SpanMemo;  // in select/nodes/tightest_span.cpp

// What a job needs of one kind of generic resource.
struct GresNeed {
  std::uint32_t name = 0;
  std::optional<std::uint32_t> pool;  // empty for any type; past the last pool for a type that no node has
  bool gpu = false;
  bool slice = false;
  bool count_only = false;  // no plugin of Slurm's serves its name
  Count per_job = 0;
  Count per_node = 0;
  Count per_socket = 0;
  Count per_task = 0;
  Count cpus_each = 0;  // --cpus-per-gpu
  Count default_cpus_each = 0;
  Count tasks_each = 0;  // --ntasks-per-gpu
  Count memory_each = 0;

  bool matches(const NodeDevice& device) const { return pool ? device.pool == *pool : device.name == name; }
  Count stated_cpus_each() const { return or_else(cpus_each, default_cpus_each); }
};

// The counts that options imply for one another.
struct Size {
  Count min_nodes = 0;
  Count max_nodes = 0;
  Count tasks = 0;
  Count cpus_per_task = 0;
  Count tasks_per_node = 0;
  Count tasks_per_socket = 0;
  Count sockets_per_node = 0;
  Count min_cpus = 1;
  Count cpus_per_node = 1;
};

// How many nodes and CPUs a choice must reach.
struct Goal {
  Count min_nodes = 1;
  Count wanted_nodes = 1;  // of a range, as many as can be had
  Count max_nodes = boundless;
  Count cpus = 1;
  const Bits* required = nullptr;  // null when no node is
};

struct Demand : Size {
  const Resources* asked = nullptr;
  const PartitionRules* rules = nullptr;
  std::uint32_t partition = 0;
  Goal goal;
  const Bits* excluded = nullptr;  // by -x; null when no node is
  const Bits* eligible = nullptr;
  const FeatureRule* features = nullptr;
  const Demand* preferred = nullptr;       // the same under --prefer, which is tried first
  const NodeTopology* topology = nullptr;  // null when none guides this job
  std::vector<Count> node_counts;          // those that it may have, the largest first; empty for any
  Count most_leaves = 0;                   // --switches, for as long as the job insists
  Count leaf_patience = 0;                 // for how many seconds it does

  Count tasks_per_core = 0;
  std::map<NodeId, Count> listed_tasks;  // under -m arbitrary, how often -w names each node
  Count threads_per_core = 0;
  Count cores_per_socket = 0;
  Count least_tasks = 1;  // that a node must be able to run
  Count least_cores = 1;  // that any node of the job has free
  Count least_gpus = 0;
  bool cpus_follow_memory = false;  // MaxMemPerCPU raised cpus_per_node
  bool minds_sockets = false;       // it matters on which sockets the free cores are, as with CR_Socket

  MemorySize memory;
  bool memory_follows_gpus = false;
  // Before MaxMemPerCPU or DefMemPerGPU changed them. Limits on submission and priorities go by these.
  Count submitted_cpus = 1;
  MemorySize submitted_memory;
  bool exceeds_max_memory = false;
  Count least_memory = 0;  // on any one node; 0 for all of it

  std::vector<GresNeed> gres;
  Count gres_cpus_per_node = 0;
  bool fills_cores = false;        // with --cpus-per-gpu, every thread is used despite CR_ONE_TASK_PER_CORE
  bool binds_gres = false;         // by enforce-binding, or by the cluster's default
  bool parts_sliced_gpus = false;  // no two of its tasks have slices of one GPU
  std::vector<LicenseShare> licenses;

  NodeSharing sharing = NodeSharing::own_cores;
  bool takes_whole_nodes = false;  // which others may still share, under OverSubscribe=FORCE
  bool bars_other_users = false;
  bool holds_blocks = false;
  bool reserves_cores = false;        // --core-spec or --thread-spec, where the site allows them
  std::optional<std::uint32_t> user;  // only of a user who may have nodes to themselves

  mutable std::shared_ptr<SpanMemo> span_memo;  // only speeds up the next search

  // Whether -w names a node that its partition lacks.
  bool names_foreign_node() const { return goal.required && !rules->nodes.contains(*goal.required); }
  // How many of a core's CPUs the job can use.
  Count cpus_per_core(const NodeShape& shape) const;
  // The cores that it may have of an idle node.
  Bits usable_cores(const SiteRules& site, const NodeShape& shape) const;
  // The CPUs that CPUs per GPU add up to.
  Count gres_cpus(Count node_count, Count task_count) const;
};

// Sets how the job shares nodes. It reads only `asked` and `rules`.
void settle_sharing(const SiteRules& site, Demand& demand);

// For Demand::listed_tasks.
std::map<NodeId, Count> listed_tasks(const SiteRules& site, const Resources& asked);

// Applies a partition's defaults and limits to a demand whose size and GRES are set.
void fit_to_partition(const SiteRules& site, Demand& demand);

}  // namespace confc::scheduling
