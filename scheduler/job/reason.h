#pragma once

#include <cstdint>
#include <string_view>

namespace confc {

// Why a job waits.
enum class PendingReason : std::uint8_t {
  none,
  priority,
  resources,
  nodes_unavailable,  // its nodes are down, drained or kept for a job that waits in another partition
  required_node_unavailable,
  bad_constraints,
  partition_config,
  partition_down,
  partition_node_limit,
  partition_time_limit,
  memory_limit,
  licenses,
  accounting_policy,  // a limit of an association or a QOS, which has a name of its own in squeue
  account_not_allowed,
  qos_not_allowed,
  usage_threshold,
  reservation,
  held,
  dependency,
  dependency_never_satisfied,
  begin_time,
  array_task_limit,
};

// As squeue prints it: "Resources", "PartitionTimeLimit".
std::string_view to_string(PendingReason reason);

// Whether a job that could not start for this reason keeps later jobs off its partition's nodes.
bool holds_back_queue(PendingReason reason);

}  // namespace confc
