#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"

// The network as Slurm's topology plugins see it.
namespace confc {

// A switch, a block, a ring or a torus.
struct TopologyUnit {
  std::string name;
  std::string node_list;   // as written; empty when there is none
  std::string child_list;  // as written; only a switch has one
  Span span;               // of the name
  Span node_span;
  Span child_span;
  bool lists_nothing = false;  // it has no key for nodes or children at all
  bool damaged = false;        // part of its line could not be read

  NodeRanges nodes;          // with all those below a switch
  std::vector<NodeId> ring;  // of a ring, the nodes as they are written
  std::vector<std::string> undefined_nodes;
  std::vector<std::uint32_t> children;  // indices into Topology::units
  std::vector<std::string> undefined_children;
  int level = 0;  // 0 for a leaf, else one above its highest child; -1 in or above a cycle
};

struct Topology {
  enum class Kind { flat, tree, block, ring, torus };

  std::string name = "default";
  Kind kind = Kind::flat;
  Span span;                               // of the name in topology.yaml, or of the TopologyPlugin value
  std::vector<TopologyUnit> units;         // in the file's order, repeats included
  std::vector<std::uint64_t> block_sizes;  // as written; empty when Slurm derives them
  Span block_sizes_span;
};

// A place where topology.yaml does not have the shape that Slurm reads.
struct TopologyFault {
  Span span;
  std::string cause;
  bool fatal = true;  // otherwise Slurm ignores that part
};

struct ClusterTopology {
  std::vector<Topology> all;  // never empty; the cluster's default comes first
  bool from_yaml = false;
  std::vector<TopologyFault> faults;

  const Topology* find(std::string_view name) const;
  // The one that the partition's Topology= names, else the default.
  const Topology& of(const Partition& partition) const;
};

// The lines of topology.conf that a kind of topology reads; empty when it does not read that file.
std::optional<Scope> line_scope(Topology::Kind kind);

// "switch", "block", "ring" or "torus"
std::string_view unit_noun(Topology::Kind kind);

// Whether Slurm reads topology.yaml, and so ignores TopologyPlugin and topology.conf.
bool reads_topology_yaml(const Config& config);
bool reads_topology_conf(const Cluster& cluster);

}  // namespace confc
