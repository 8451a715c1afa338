#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/model/topology.h"
#include "scheduler/select/obstacle.h"
#include "scheduler/state/bits.h"

// Each file of topologies/ is one topology plugin: tree.cpp defines `tree_topology`, and the build finds it.
// A partition without one is flat.
namespace confc::scheduling {

class Picker;
struct Demand;
struct NodeRun;
struct SiteRules;

// How a topology failed, and which nodes are left out of the next attempt.
struct Setback {
  enum class Retry : std::uint8_t { without_weakest, without_weakest_taken, without_these, never };
  Obstacle obstacle = Obstacle::none;
  Retry retry = Retry::without_weakest;
  Bits these;
};

class NodeTopology {
 public:
  virtual ~NodeTopology() = default;

  // Whether it has a say in where this job runs.
  virtual bool guides(const Demand& /*demand*/) const { return true; }
  // The nodes on which it overrules LLN, --spread-job and --contiguous; null for none. While one of them has
  // room for a job, the topology also takes the job's required nodes itself.
  virtual const Bits* ruled_nodes() const { return nullptr; }
  // Where the nodes end that follow `first` and have the same place in the network.
  virtual NodeId end_of_peers(NodeId first) const = 0;
  // Likewise, but on through places that are alike, such as equal leaves of one switch. A run may be that
  // long for a job without a count of GRES per job.
  virtual NodeId end_of_like_places(NodeId first) const { return end_of_peers(first); }
  // Takes nodes in this topology's order, as the functions of strategies.h do.
  virtual Setback pick(Picker& picker, const std::vector<NodeRun>& runs) const = 0;
  // These nodes, and all that share a base block or a leaf switch with one of them.
  virtual Bits with_peers(const Bits& nodes) const = 0;
  // How many of what --switches limits the nodes lie below.
  virtual std::size_t leaves_over(const Bits& /*nodes*/) const { return 0; }
  // Completes "those nodes have enough in all, but not ...".
  virtual std::string obstacle(const Demand& demand) const = 0;
  // What the job asks that this topology never gives; empty when there is nothing.
  virtual std::string objection(const Demand& /*demand*/) const { return {}; }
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
