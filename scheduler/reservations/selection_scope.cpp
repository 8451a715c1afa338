#include "scheduler/reservations/selection_scope.h"

#include <algorithm>

namespace confc::scheduling {

SelectionScope::SelectionScope(const ClusterPolicy& policy, const LimitChecks& checks, Occupancy& occupancy,
                               const PartitionCandidate& job, const Bits* within)
    : occupancy_(occupancy), nodes_(within) {
  occupancy_.heavier = checks.nodes_to_avoid(job);
  if (policy.reservations.all().empty()) return;
  room_ = policy.reservations.room_for(job, policy.now);
  if (within) room_.nodes &= *within;
  nodes_ = &room_.nodes;
  hold_closed_cores(true);
  hold_closed_devices(policy.site.hardware);
  if (job.reservation && job.reservation->is_flexible && job.reservation->nodes.any())
    occupancy_.outlying = Bits(room_.nodes.size(), true) - job.reservation->nodes;
}

SelectionScope::~SelectionScope() {
  for (const auto& [node, at, count] : held_devices_) occupancy_.hold_device({node, at, -count});
  hold_closed_cores(false);
  occupancy_.heavier = occupancy_.outlying = Bits();
}

// They are held as by a job that has nothing else.
void SelectionScope::hold_closed_cores(bool held) {
  for (const Allocation* cores : room_.closed_cores) {
    occupancy_.hold_cores(*cores, held);
    occupancy_.hold_rest(*cores, held);
  }
}

// Jobs may have some of them already.
void SelectionScope::hold_closed_devices(const NodeHardware& hardware) {
  for (const std::vector<DeviceAmount>* devices : room_.closed_devices) {
    for (const auto& [node, at, count] : *devices) {
      const Count left = hardware.shape_of(node).devices[at].count - occupancy_.load(node).devices[at];
      occupancy_.hold_device(held_devices_.emplace_back(DeviceAmount{node, at, std::min(count, left)}));
    }
  }
}

}  // namespace confc::scheduling
