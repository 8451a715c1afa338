#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/model/topology.h"

// Each file of topologies/ is one topology plugin: tree.cpp defines `tree_topology`, and the build finds it.
// A partition without one is flat.
namespace confc::scheduling {

class Picker;
struct NodeRun;
struct SiteRules;

class NodeTopology {
 public:
  virtual ~NodeTopology() = default;

  // Where the nodes end that follow `first` and have the same place in the network.
  virtual NodeId end_of_peers(NodeId first) const = 0;
  // Takes nodes in this topology's order, as the functions of strategies.h do.
  virtual void pick(Picker& picker, const std::vector<NodeRun>& runs) const = 0;
  // Completes "those nodes have enough in all, but not ...".
  virtual std::string_view obstacle() const = 0;
};

struct TopologyModel {
  Topology::Kind kind{};
  // Null where the topology has no bearing on the choice of nodes.
  std::unique_ptr<NodeTopology> (*make)(const SiteRules& site, const Topology& topology) = nullptr;
};

std::span<const TopologyModel* const> all_topology_models();

// Null for a kind that placement does not follow.
inline const TopologyModel* model_of(Topology::Kind kind) {
  for (const TopologyModel* model : all_topology_models()) {
    if (model->kind == kind) return model;
  }
  return nullptr;
}

}  // namespace confc::scheduling
