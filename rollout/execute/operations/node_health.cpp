#include "rollout/execute/operations/node_health.h"

#include <algorithm>
#include <array>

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

bool drained_by_a_script(const LiveNode& node) {
  constexpr std::array<std::string_view, 5> reasons{"Prolog error", "Epilog error", "Prolog/Epilog failure",
                                                    "Job env setup error", "batch job complete failure"};
  return node.state.drain && std::ranges::any_of(reasons, [&](std::string_view reason) {
           return node.reason.starts_with(reason);
         });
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
