#pragma once

#include <cstdint>

namespace confc::scheduling {

// What can rule a node out for a job. Where several do, the first is named.
enum class NodeFilter : std::uint8_t {
  none,
  constraint,   // -C or --prefer
  excluded,     // -x
  unusable,     // down, drained or powering down
  sharing,      // --exclusive or OverSubscribe, its own or another job's
  other_users,  // --exclusive=user or ExclusiveUser, its own or another job's
  held_blocks,  // --exclusive=topo or ExclusiveTopo, likewise
  cpus,
  memory,
  gres,
  tmp_disk,
  node_layout,     // --sockets-per-node, --cores-per-socket or --threads-per-core
  partition_cpus,  // MaxCPUsPerNode
  task_layout,
};

}  // namespace confc::scheduling
