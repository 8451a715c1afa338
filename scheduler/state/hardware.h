#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/state/allocation.h"
#include "scheduler/state/amounts_by_node.h"
#include "scheduler/state/bits.h"
#include "scheduler/state/counts.h"
#include "scheduler/state/sparse_bits.h"

// The cluster's nodes, grouped by their hardware.
namespace confc::scheduling {

inline constexpr int any_socket = -1;

// A device file, or a plain count of something.
struct NodeDevice {
  std::uint32_t name = 0;  // an index into NodeHardware::gres_names
  std::uint32_t pool = 0;  // an index into NodeHardware::pools
  Count count = 1;
  std::optional<std::uint32_t> index;
  int socket = any_socket;
  bool consumed = true;
  bool slice = false;  // MPS or shards of the GPU with the same index
  bool gpu = false;
  std::vector<int> links;
  bool one_at_a_time = false;  // of slices: all that are in use on a node come from one GPU
  bool is_explicit = false;    // a job that takes the whole node gets it only by asking
  bool is_tracked = false;     // slurmctld tells single devices apart only if some have Cores or a Type
  // That of a job's share. It has no type for slices that have none in slurm.conf, although a job may ask for
  // them by the type of their GPU.
  std::uint32_t listed_pool = 0;

  auto operator<=>(const NodeDevice&) const = default;
};

// The hardware and Weight of a node. To a job, idle nodes of one shape are all alike.
struct NodeShape {
  std::uint32_t boards = 1;
  std::uint32_t sockets = 1;  // on all boards together
  std::uint32_t cores_per_socket = 1;
  std::uint32_t threads = 1;
  Count cpus = 1;
  Count cpus_per_core = 1;  // 1 where CPUs= counts cores rather than threads
  Count real_memory = 0;
  Count memory = 0;  // less what is reserved
  Count tmp_disk = 0;
  Count weight = 1;
  std::vector<std::uint32_t> reserved_cores;
  std::vector<NodeDevice> devices;
  std::vector<std::uint32_t> declared_pools;  // in the order of Gres=

  auto operator<=>(const NodeShape&) const = default;

  std::uint32_t cores() const { return sockets * cores_per_socket; }
  Count usable_core_count() const { return cores() - static_cast<Count>(reserved_cores.size()); }
  Bits usable_cores() const;
  // Cores are reserved from each socket in turn, from the last core unless told otherwise.
  std::uint32_t core_to_reserve(std::uint32_t turn, bool from_first) const;
  std::vector<Count> count_by_socket(const Bits& cores) const;
  // Leaves each socket its lowest cores, as many as `counts` says.
  void keep_by_socket(Bits& cores, const std::vector<Count>& counts) const;
};

// Nodes whose shapes differ only in RealMemory and TmpDisk. Where each line is what `slurmd -C` printed, no
// two nodes may have the same shape, but they are of a few models.
struct NodeModel {
  std::uint32_t shape = 0;  // one of theirs
  SparseBits nodes;
};

// Neighbours of one shape: [first, end).
struct Segment {
  NodeId first = 0;
  NodeId end = 0;
  std::uint32_t shape = 0;
  std::uint32_t model = 0;
  NodeId model_end = 0;  // where the neighbours of that model end
};

struct NodeHardware {
  std::vector<NodeShape> shapes;
  std::vector<NodeModel> models;
  std::vector<Segment> segments;
  std::vector<std::uint32_t> segment_of;  // by NodeId
  std::vector<std::string> gres_names;    // GresTypes
  Bits explicit_gres;                     // of those, the ones with Flags=Explicit on any node
  std::vector<GresName> pools;
  AmountsByNode real_memory;
  AmountsByNode memory;
  AmountsByNode tmp_disk;

  const Segment& segment(NodeId node) const { return segments[segment_of[node]]; }
  const NodeShape& shape_of(NodeId node) const { return shapes[segment(node).shape]; }
  std::optional<std::uint32_t> find_gres(std::string_view name) const;
  std::optional<std::uint32_t> find_pool(std::string_view name, std::string_view type) const;
};

NodeHardware survey_hardware(const Cluster& cluster);

}  // namespace confc::scheduling
