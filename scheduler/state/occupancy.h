#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "scheduler/state/allocation.h"
#include "scheduler/state/bits.h"
#include "scheduler/state/capacity_index.h"
#include "scheduler/state/site.h"

// Who holds what, with indexes that find the nodes with room without visiting the others.
namespace confc::scheduling {

// The cores of one running job on a node.
struct Tenancy {
  std::uint32_t partition = 0;
  std::uint32_t layer = 0;
  NodeSharing sharing = NodeSharing::own_cores;
  bool is_willing = false;
  bool bars_other_users = false;
  std::uint32_t user = 0;
  Bits cores;
};

// Under select/linear with OverSubscribe, a running job. A new one of the same size prefers exactly its
// nodes.
struct LinearTenant {
  std::uint64_t order = 0;
  std::vector<NodeId> nodes;
  Count cpus = 0;
};

// Idle nodes of one shape have one of these between them, and so do the nodes that a job takes alike.
struct NodeLoad {
  Bits free_cores;
  std::vector<Tenancy> tenancies;
  std::vector<Count> devices;  // in use, for each of the shape's devices
  std::uint32_t jobs = 0;      // suspended ones too
  std::uint32_t nodes = 0;     // that have this load
};

// All that most offers read of a node. It is apart from NodeLoad so that thousands fit in the CPU's cache.
struct FreeAmounts {
  Count memory = 0;
  Count cores = 0;
};

// Some of one device of a node.
struct DeviceAmount {
  NodeId node = 0;
  std::size_t at = 0;  // among the shape's devices
  Count count = 0;
};

class Occupancy {
 public:
  // A district is this many neighbouring nodes.
  static constexpr NodeId district_size = 512;

  explicit Occupancy(const SiteRules& site);

  void hold(const Allocation& allocation, bool held);
  // The rest is memory, GRES and licenses, which a suspended job keeps while it gives up its cores.
  void hold_cores(const Allocation& allocation, bool held);
  void hold_rest(const Allocation& allocation, bool held);
  void hold_device(const DeviceAmount& amount);  // a negative count gives it back
  void set_power(NodeId node, NodePower power);
  NodePower power(NodeId node) const;

  bool runs_jobs(std::uint32_t partition) const;
  std::vector<std::uint32_t> layers_by_use(std::uint32_t partition) const;  // the fullest first
  bool has_preferences() const { return heavier.size() > 0 || outlying.size() > 0; }
  bool has_free(const std::vector<LicenseShare>& licenses) const;
  const NodeLoad& load(NodeId node) const { return loads_[load_of_[node]]; }
  std::span<const LinearTenant> linear_tenants(NodeId first_node) const;
  const FreeAmounts& spare(NodeId node) const { return spare_[node]; }

  Bits usable;
  Bits idle;
  Bits running;   // nodes with a running job
  Bits closed;    // nodes that a job has to itself
  Bits unshared;  // nodes with a job that shares no core
  Bits layered;   // nodes with a job that has --oversubscribe, or whose partition has OverSubscribe
  Bits owned;     // nodes with a job that has --exclusive=user
  Bits fenced;    // nodes in a block with a job that has --exclusive=topo
  Bits off;
  Bits booting;
  // Nodes that the job at hand takes only after others. Each has size 0 unless it is set for one selection.
  Bits heavier;      // count as Weight + 1
  Bits outlying;     // come after every other node that is up, whatever their Weight
  Count asleep = 0;  // how many are off or booting
  Count owners = 0;  // running jobs that have --exclusive=user
  CapacityIndex by_cores;
  CapacityIndex by_memory;
  CapacityIndex by_gpus;
  std::vector<Count> free_cpus;                         // by partition
  std::vector<Count> vacant_nodes;                      // by partition
  std::vector<std::vector<Count>> layer_cores;          // by partition and layer
  std::vector<std::vector<std::uint32_t>> layer_order;  // by partition: a job joins the first that has room
  std::vector<Count> free_licenses;
  std::vector<std::uint64_t> changes;  // by district; it grows whenever a node is taken or freed there

 private:
  void move_cores(const Allocation& allocation, const NodeShare& share, bool held);
  void move_rest(const NodeShare& share, bool held);
  NodeLoad& own_load(NodeId node);
  void assign_load(NodeId node, std::uint32_t load);
  std::size_t find_twins(std::span<const NodeShare> shares);
  void copy_to_twins(NodeId lead, Count count);
  void note_cores(const Allocation& allocation, bool held);
  void note_licenses(const Allocation& allocation, bool held);
  void index_cores(NodeId node);
  void index_rest(NodeId node);
  void fence_blocks(const Allocation& allocation, bool held);
  void list_tenant(const Allocation& allocation, bool held);

  const SiteRules& site_;
  std::vector<NodeLoad> loads_;  // it begins with the idle one of each shape
  std::vector<std::uint32_t> load_of_;
  std::vector<std::uint32_t> unused_loads_;
  std::vector<FreeAmounts> spare_;
  std::vector<NodeId> twins_end_;             // where the neighbours with its shape and partitions end
  std::vector<NodeSpan> twins_;               // as find_twins() has left them
  std::vector<std::uint32_t> block_holders_;  // by node, the jobs with --exclusive=topo in its block
  std::map<NodeId, std::vector<LinearTenant>> linear_tenants_;
  std::uint64_t tenants_seen_ = 0;
};

}  // namespace confc::scheduling
