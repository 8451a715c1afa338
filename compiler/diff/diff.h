#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"

namespace confc::diff {

// The least that makes a change take effect, cheapest first.
enum class Needs { nothing, reconfigure, restart, manual };

std::string_view to_string(Needs needs);

struct Change {
  enum class Kind { added, removed, changed };
  enum class Area { setting, node, partition, gres, topology, cgroup, file };

  Kind kind = Kind::changed;
  Area area = Area::setting;
  std::string subject;             // a key such as RealMemory; NodeName or PartitionName for a whole one
  std::string partition;           // the partition that it is about, if any
  std::vector<std::string> nodes;  // the nodes that it is about, if any
  std::optional<std::string> old_value;
  std::optional<std::string> new_value;
  Needs needs = Needs::reconfigure;
  bool may_lose_jobs = false;
  std::string why;
};

// Compares meaning, not text. Costs are those of the release of `after`.
std::vector<Change> compare(const Cluster& before, const Cluster& after);

// "RealMemory 128000 → 256000 on cpu[01-16]"
std::string describe(const Change& change);

}  // namespace confc::diff
