#include "rollout/execute/operations/node_health.h"

#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

// Slurm leaves the reason of a node that was drained.
bool has_rebooted(const LiveNode& node) {
  return node.state.down && (node.reason == "Node unexpectedly rebooted" ||
                             node.reason.starts_with("Node silently failed") || drained_by_us(node));
}

}  // namespace

bool downed_by_hand(const LiveNode& node) {
  return node.state.down && !node.rejected() && !node.timed_out() && !has_rebooted(node);
}

NodeHealth health_of(const LiveNode* live, Healing healing) {
  if (live == nullptr) return NodeHealth::awaited;
  if (live->powered_down() || live->state.rebooting) return NodeHealth::well;
  if (live->rejected() && !healing.rejections) return NodeHealth::rejected;
  if (downed_by_hand(*live)) return NodeHealth::well;
  if (!live->responding() || !live->slurmd_started || live->state.invalid_registration)
    return NodeHealth::awaited;
  if (live->rejected() || (healing.rejections && live->timed_out()) ||
      (healing.reboots && has_rebooted(*live)))
    return NodeHealth::healable;
  return live->down() ? NodeHealth::awaited : NodeHealth::well;
}

}  // namespace confc::rollout
