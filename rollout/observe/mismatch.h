#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/model/cluster.h"
#include "rollout/terms.h"

// Where the controller reports something else than the files say. A false alarm would roll a good change
// back, so only values that Slurm prints as it read them are compared.
namespace confc::rollout {

struct Mismatch {
  enum class About { setting, node, partition };

  About about = About::setting;
  std::string name;  // of the node or partition
  std::string key;   // empty for a partition that only one side has
  std::string shown;
  std::string written;
};

// One line each, with equal ones folded: "partition batch: MaxTime is 1:00:00, not 2:00:00".
std::vector<std::string> describe_mismatches(std::span<const Mismatch> mismatches);

// What shows that the files have not taken effect. It leaves out the state of partitions, which a rollout
// sets itself, and partitions that the files lack.
std::vector<std::string> live_mismatches(const Cluster& cluster, const Snapshot& live);

// Every difference, such as those made with `scontrol update`.
std::vector<Mismatch> live_changes(const Cluster& cluster, const Snapshot& live);

// The live changes to `before` that `after` does not adopt.
std::vector<Mismatch> undone_changes(const Cluster& before, const Cluster& after, const Snapshot& live);

}  // namespace confc::rollout
