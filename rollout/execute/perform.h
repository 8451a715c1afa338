#pragma once

#include <span>

#include "rollout/execute/execution.h"

// One function for each operation, in operations/. What fails on a host goes to Execution::failures, and
// anything else is returned.
namespace confc::rollout {

using Tasks = std::span<const Task>;

Problems perform(Execution& run, const TakeLock& lock, Tasks tasks);
Problems perform(Execution& run, const StageFiles& stage, Tasks tasks);
Problems perform(Execution& run, const SwitchFiles& switching, Tasks tasks);
Problems perform(Execution& run, const RestoreFiles& restore, Tasks tasks);
Problems perform(Execution& run, const Commit& commit, Tasks tasks);
Problems perform(Execution& run, const CheckServed& check, Tasks tasks);
Problems perform(Execution& run, const StopDaemons& stop, Tasks tasks);
Problems perform(Execution& run, const StartDaemons& start, Tasks tasks);
Problems perform(Execution& run, const AwaitController& await, Tasks tasks);
Problems perform(Execution& run, const Reconfigure& reconfigure, Tasks tasks);
Problems perform(Execution& run, const Drain& drain, Tasks tasks);
Problems perform(Execution& run, const Hold& hold, Tasks tasks);
Problems perform(Execution& run, const ReleaseHolds& release, Tasks tasks);
Problems perform(Execution& run, const CheckQueue& check, Tasks tasks);
Problems perform(Execution& run, const CheckWayBack& check, Tasks tasks);
Problems perform(Execution& run, const CheckHealth& check, Tasks tasks);
Problems perform(Execution& run, const Prove& proof, Tasks tasks);
Problems perform(Execution& run, const LeaveBehind& leave, Tasks tasks);
Problems perform(Execution& run, const PostMortem& check, Tasks tasks);
Problems perform(Execution& run, const AwaitSlurmdbd& await, Tasks tasks);
Problems perform(Execution& run, const SetAccounts& operation, Tasks tasks);

}  // namespace confc::rollout
