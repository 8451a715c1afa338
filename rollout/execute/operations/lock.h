#pragma once

#include "rollout/execute/execution.h"

namespace confc::rollout {

// Locks a host for this run, and starts its watchdog.
Op lock_op(const Execution& run);

}  // namespace confc::rollout
