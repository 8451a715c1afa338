#include "rollout/slurm/mismatch.h"

#include <fmt/format.h>

#include "compiler/schema/value.h"
#include "rollout/hosts/tally.h"

namespace confc::rollout {

std::vector<std::string> live_mismatches(const Cluster& cluster, const SlurmState& live) {
  Tally nodes;
  for (const Node& node : cluster.nodes) {
    const LiveNode* shown = live.node(node.name);
    if (shown == nullptr) continue;
    const std::string memory = std::to_string(cluster.groups[node.group].real_memory);
    if (shown->field("RealMemory") != memory) {
      nodes.add(node.name, fmt::format("RealMemory is {}, not {}", shown->field("RealMemory"), memory));
    }
  }
  std::vector<std::string> lines = nodes.lines();
  for (const Partition& partition : cluster.partitions) {
    const Shown* shown = live.partition(partition.name);
    if (shown == nullptr) {
      lines.push_back(fmt::format("partition {} does not exist", partition.name));
    } else if (parse_minutes(shown->field("MaxTime")) != partition.max_time) {
      lines.push_back(fmt::format("partition {}: MaxTime is {}, not {}", partition.name,
                                  shown->field("MaxTime"), format_minutes(partition.max_time)));
    }
  }
  return lines;
}

}  // namespace confc::rollout
