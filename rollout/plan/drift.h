#pragma once

#include <string>
#include <vector>

#include "compiler/diff/diff.h"
#include "rollout/observe/facts.h"

namespace confc::rollout {

struct FileDrift {
  std::string name;
  std::string what;   // "differs", "is missing" and the like
  std::string patch;  // from the reference to the host's copy; empty when that is private or was not fetched
};

// Hosts that hold the same files.
struct HostGroup {
  std::vector<std::string> hosts;
  bool served = false;
  std::vector<FileDrift> files;       // empty when they hold the reference
  std::vector<diff::Change> changes;  // what the difference means
};

// Whether a host gets its files from the controller.
bool is_served(const HostFacts& host, const FleetFacts& facts);

// Whether a host's own slurm.conf names neither the old cluster nor the new.
bool is_foreign(const HostFacts& host, const FleetFacts& facts);

// Groups the hosts that were reached by how they differ from `reference`, the largest group first.
std::vector<HostGroup> group_hosts(const FleetFacts& facts, const std::vector<ManagedFile>& reference);

}  // namespace confc::rollout
