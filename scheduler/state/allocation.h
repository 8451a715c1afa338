#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/state/bits.h"

namespace confc {

struct GresName {
  std::string name;
  std::string type;
};

// What a job holds of one kind of generic resource on one node.
struct GresShare {
  std::uint32_t pool = 0;  // Scheduler::gres_name tells its name and type
  std::uint64_t count = 0;
  Bits devices;  // by index among the node's devices of that name; of size 0 for a GRES without files
  std::vector<std::uint64_t>
      slices;                // of shards or MPS, by that index; when empty, they fill `devices` in order
  bool of_any_type = false;  // the job named no type
};

// What a job holds of one node.
struct NodeShare {
  NodeId node = 0;
  std::uint32_t cpus = 0;  // as Slurm charges them, which may be fewer than the threads of `cores`
  std::uint64_t memory = 0;
  Bits cores;
  std::vector<GresShare> gres;
};

enum class NodeSharing : std::uint8_t {
  own_cores,     // other jobs may have the node's other cores
  shared_cores,  // oversubscribed
  whole_node,
};

// Nodes that are on are preferred to those that are booting, and those to nodes that are off.
enum class NodePower : std::uint8_t { on, booting, off };

struct LicenseShare {
  std::uint32_t license = 0;  // its place in Licenses=
  std::uint64_t count = 0;
};

struct Allocation {
  std::uint32_t partition = 0;  // an index into Cluster::partitions
  std::uint32_t layer = 0;      // Slurm's row: OverSubscribe=FORCE:2 has two, and jobs in one share no core
  NodeSharing sharing = NodeSharing::own_cores;
  bool sorts_layers =
      false;                // its search went through the layers, and so left them in the order of their use
  bool is_willing = false;  // it has --oversubscribe, or is forced to share
  std::vector<NodeShare> nodes;  // ascending
  std::vector<LicenseShare> licenses;
  std::uint32_t user = 0;         // as Scheduler::user_id numbers them
  bool bars_other_users = false;  // --exclusive=user
  bool holds_blocks = false;      // --exclusive=topo

  std::uint64_t cpus() const;
  std::uint64_t memory() const;
  std::vector<NodeId> node_ids() const;
};

}  // namespace confc
