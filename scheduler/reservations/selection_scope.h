#pragma once

#include <vector>

#include "scheduler/accounting/limit_checks.h"

namespace confc::scheduling {

// For as long as it lives, the occupancy is as one job must see it: reserved cores and devices are taken, and
// the nodes that the job should avoid are marked.
class SelectionScope {
 public:
  SelectionScope(const ClusterPolicy& policy, const LimitChecks& checks, Occupancy& occupancy,
                 const PartitionCandidate& job, const Bits* within);
  SelectionScope(const SelectionScope&) = delete;
  ~SelectionScope();

  // Those of `within` that no reservation keeps from the job. Null for every node.
  const Bits* nodes() const { return nodes_; }

 private:
  void hold_closed_cores(bool held);
  void hold_closed_devices(const NodeHardware& hardware);

  Occupancy& occupancy_;
  ReservedRoom room_;
  std::vector<DeviceAmount> held_devices_;
  const Bits* nodes_;
};

}  // namespace confc::scheduling
