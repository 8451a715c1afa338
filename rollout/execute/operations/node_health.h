#pragma once

#include "rollout/terms.h"

namespace confc::rollout {

enum class NodeHealth {
  well,      // or out of use by somebody's own decision
  awaited,   // it has not registered yet
  rejected,  // it registered with less than the files promise
  healable,  // it is sound again, but still out of use for what the run did to it
};

// What may be the run's own doing, and so is waited out and taken back.
struct Healing {
  bool rejections = false;  // and timeouts: those of a change that failed
  bool reboots = false;     // as reported by a slurmd that was restarted with -b
};

// Whether it is DOWN by somebody's decision, and not by the controller's.
bool downed_by_hand(const LiveNode& node);

// `live` may be null.
NodeHealth health_of(const LiveNode* live, Healing healing);

}  // namespace confc::rollout
