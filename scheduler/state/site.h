#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/select/topology.h"
#include "scheduler/state/bits.h"
#include "scheduler/state/counts.h"
#include "scheduler/state/hardware.h"
#include "scheduler/state/policy.h"
#include "scheduler/state/sparse_bits.h"

// Everything that placement reads from a configuration, read once.
namespace confc::scheduling {

// As DefMemPerCPU or DefMemPerNode. 0 means no limit as a maximum, and all of a node's memory as a request.
struct MemorySize {
  Count megabytes = 0;
  bool per_cpu = false;
};

// A partition's settings over those of the cluster.
struct PartitionRules {
  const Partition* partition = nullptr;
  Bits nodes;
  const NodeTopology* topology = nullptr;  // null when flat
  std::uint32_t tier = 1;
  ConsumableUnit unit = ConsumableUnit::core;
  bool counts_memory = false;
  bool least_loaded = false;
  bool exclusive_user = false;
  bool exclusive_topo = false;
  std::uint32_t layers = 1;  // how many jobs may hold one core: the count of OverSubscribe
  Count min_nodes = 0;
  Count max_nodes = boundless;
  Count max_cpus_per_node = boundless;
  Count max_cpus_per_socket = boundless;
  MemorySize default_memory;
  MemorySize max_memory;
  Count cpus_per_gpu = 0;
  Count memory_per_gpu = 0;
  bool needs_root = false;
  bool bars_owner = false;  // DisableRootJobs, in the rules for root's jobs
  bool needs_reservation = false;
  bool accepts_jobs = true;
  bool starts_jobs = true;

  bool limits_cpus() const { return max_cpus_per_node != boundless || max_cpus_per_socket != boundless; }
};

struct License {
  std::string name;
  Count count = 1;
};

// "a:2,b", as in Licenses= and --licenses. A malformed count is given as -1.
std::vector<License> parse_licenses(std::string_view text);

struct SiteRules {
  explicit SiteRules(const Cluster& source);

  const Cluster& cluster;
  Policy policy;
  NodeHardware hardware;
  SelectPlugin plugin = SelectPlugin::cons_tres;
  bool serial_at_end = false;
  bool preempts = false;
  bool has_blocks = false;          // without them, --exclusive=topo has no effect
  bool jobs_reserve_cores = false;  // AllowSpecResourcesUsage
  bool reserves_first_cores = false;
  bool slices_span_gpus = false;  // MULTIPLE_SHARING_GRES_PJ
  bool slices_spread = false;     // LL_SHARED_GRES
  bool has_tiers = false;         // the partitions differ in PriorityTier
  std::vector<PartitionRules> partitions;
  std::vector<std::vector<std::uint32_t>> partitions_of;  // by NodeId
  std::map<std::string, std::vector<NodeId>, std::less<>> features;
  std::vector<License> licenses;
  std::map<std::string, std::unique_ptr<NodeTopology>> topologies;  // by name
  NodeTiers by_weight;  // the nodes of each Weight, lightest first
  NodeTiers by_line;    // those of each NodeName line, by Weight; empty under cons_tres

  std::size_t node_count() const { return cluster.nodes.size(); }
};

}  // namespace confc::scheduling
