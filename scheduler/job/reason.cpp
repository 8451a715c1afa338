#include "scheduler/job/reason.h"

namespace confc {

std::string_view to_string(PendingReason reason) {
  using enum PendingReason;
  switch (reason) {
    case none:
      break;
    case priority:
      return "Priority";
    case resources:
      return "Resources";
    case nodes_unavailable:
      return "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions";
    case required_node_unavailable:
      return "ReqNodeNotAvail";
    case bad_constraints:
      return "BadConstraints";
    case partition_config:
      return "PartitionConfig";
    case partition_down:
      return "PartitionDown";
    case partition_node_limit:
      return "PartitionNodeLimit";
    case partition_time_limit:
      return "PartitionTimeLimit";
    case memory_limit:
      return "MaxMemPerLimit";
    case licenses:
      return "Licenses";
    case accounting_policy:
      return "AccountingPolicy";
    case account_not_allowed:
      return "AccountNotAllowed";
    case qos_not_allowed:
      return "QOSNotAllowed";
    case usage_threshold:
      return "QOSUsageThreshold";
    case reservation:
      return "Reservation";
    case held:
      return "JobHeldUser";
    case dependency:
      return "Dependency";
    case dependency_never_satisfied:
      return "DependencyNeverSatisfied";
    case begin_time:
      return "BeginTime";
    case array_task_limit:
      return "JobArrayTaskLimit";
  }
  return "None";
}

bool holds_back_queue(PendingReason reason) {
  return reason == PendingReason::resources || reason == PendingReason::nodes_unavailable;
}

}  // namespace confc
