#include "rollout/execute/operations/node_health.h"

#include "rollout/observe/query.h"

namespace confc::rollout {

NodeHealth health_of(const LiveNode* live, Healing healing) {
  if (live == nullptr) return NodeHealth::awaited;
  if (live->powered_down()) return NodeHealth::well;
  if (live->rejected() && !healing.rejections) return NodeHealth::rejected;
  // Slurm leaves the reason of a node that was drained.
  const bool rebooted =
      live->state.down && (live->reason == "Node unexpectedly rebooted" || drained_by_us(*live));
  const bool by_slurm = live->rejected() || live->timed_out() || rebooted;
  if (live->state.down && !by_slurm) return NodeHealth::well;
  if (!live->responding() || !live->slurmd_started || live->state.invalid_registration)
    return NodeHealth::awaited;
  if (live->rejected() || (healing.rejections && live->timed_out()) || (healing.reboots && rebooted))
    return NodeHealth::healable;
  return live->down() ? NodeHealth::awaited : NodeHealth::well;
}

}  // namespace confc::rollout
