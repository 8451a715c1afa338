#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/model/config.h"
#include "compiler/model/flags.h"
#include "compiler/model/node_ranges.h"
#include "compiler/model/plugins.h"
#include "compiler/model/states.h"
#include "compiler/schema/value.h"

// The cluster that slurmctld would build from a configuration. Memory is in MB and time in minutes.
namespace confc {

struct ClusterGres;      // in gres.h
struct ClusterTopology;  // in topology.h

namespace accounting {
struct Accounting;  // both in compiler/accounting/model.h
struct Reservations;
}  // namespace accounting

// What applies to a record: its own settings over those of the DEFAULT lines before it, each key once.
struct EffectiveSettings {
  std::vector<const Setting*> all;

  const Setting* find(std::string_view name) const;
  std::string_view text(std::string_view name) const;                // empty when unset
  std::optional<std::uint64_t> number(std::string_view name) const;  // empty when unset or malformed
  bool flag(std::string_view name) const;                            // false when unset or malformed
};

// The nodes of one NodeName line, with the hardware that Slurm derives for them.
struct NodeGroup {
  const Record* record = nullptr;
  EffectiveSettings settings;
  std::vector<NodeId> nodes;
  std::vector<std::string> duplicates;  // names that were defined before, which are left out of `nodes`
  std::uint32_t cpus = 1;
  std::uint32_t boards = 1;
  std::uint32_t sockets = 1;  // on all boards together
  std::uint32_t cores_per_socket = 1;
  std::uint32_t threads_per_core = 1;
  std::uint64_t real_memory = 1;
  std::uint64_t weight = 1;
  std::vector<std::string> features;
};

struct Node {
  std::string name;
  std::string hostname;                  // NodeHostname, else the name
  std::string address;                   // NodeAddr, else the host name
  NodeState state = NodeState::unknown;  // from State= or a DownNodes line
  std::uint32_t group = 0;               // an index into Cluster::groups
};

struct NodeSet {
  std::string name;
  const Record* record = nullptr;
  NodeRanges nodes;
  std::vector<std::string> undefined_nodes;
};

struct OverSubscribe {
  enum class Mode { no, yes, force, exclusive };
  Mode mode = Mode::no;
  std::uint32_t count = 1;  // jobs that may share a resource
};

struct Partition {
  std::string name;
  const Record* record = nullptr;
  EffectiveSettings settings;
  NodeRanges nodes;
  std::vector<std::string> undefined_nodes;
  bool is_default = false;  // true only for the one that wins
  PartitionState state = PartitionState::up;
  std::uint64_t max_time = unlimited;
  std::optional<std::uint64_t> default_time;
  OverSubscribe over_subscribe;
  // Priority=, even on a DEFAULT line, overrides both PriorityTier= and PriorityJobFactor=.
  std::uint16_t priority_tier = 1;
  std::uint16_t priority_job_factor = 1;
  // These three are the partition's own where Slurm honours that, else the cluster's.
  PreemptAction preempt_action = PreemptAction::off;
  ConsumableResources resources;
  bool least_loaded = false;  // LLN=YES or CR_LLN
  std::uint64_t total_cpus = 0;
};

struct Controller {
  std::string name;
  std::string address;  // the name, unless one is given
  const Setting* setting = nullptr;
};

class Cluster {
 public:
  Cluster();

  std::shared_ptr<const Config> config;  // owns what the pointers here refer to
  Plugins plugins;
  ClusterFlags flags;
  std::vector<Controller> controllers;  // the primary first
  std::vector<NodeGroup> groups;        // in the file's order
  std::vector<Node> nodes;              // by name, until in_controller_order()
  std::vector<NodeSet> node_sets;
  std::vector<Partition> partitions;  // in the file's order
  std::unordered_map<std::string, NodeId> node_ids;
  std::vector<NodeId> series_ends;  // by NodeId, as in compiler/hostlist/series.h
  // What accounts.cfg and reservations.cfg declare; each is null without its file.
  std::shared_ptr<const accounting::Accounting> accounting;
  std::shared_ptr<const accounting::Reservations> reservations;

  Release release() const { return config->release; }
  const NodeGroup& group_of(NodeId node) const { return groups[nodes[node].group]; }
  std::optional<NodeId> find_node(std::string_view name) const;
  const Partition* find_partition(std::string_view name) const;
  const Partition* default_partition() const;
  std::string fold(const std::vector<NodeId>& ids) const;  // as a host list
  std::string fold(const NodeRanges& ids) const;

  // Each is resolved at its first use, from any thread, and then shared by the copies of this cluster.
  const ClusterGres& gres() const;
  const ClusterTopology& topology() const;

  // Frees the lines of gres.conf, but for those with a mistake, and goes on as if the file lacked them. It
  // does nothing while a copy shares the configuration.
  void forget_gres_lines();
  // Gives each node the id of its place in `order`, which lists them all.
  void renumber(const std::vector<NodeId>& order);

 private:
  struct LazyParts;
  std::shared_ptr<LazyParts> lazy_;
};

// Never fails: what cannot be resolved is left out, and lint reports it.
Cluster resolve(Config config);

// Numbers the nodes as slurmctld does, for placement to follow. That is by name, except under
// SwitchAsNodeRank or BlockAsNodeRank, and with blocks before 25.05, when the order of slurm.conf counts.
Cluster in_controller_order(Cluster cluster);

}  // namespace confc
