#pragma once

#include "rollout/accounts/command.h"

namespace confc::rollout {

// Appends the commands that give each QOS its Preempt list. Every QOS of `wanted` must exist by then.
//
// slurmdbd looks for a loop in its own copy of the lists. In 22.05 that copy names a QOS 0 in each list that
// it has read at its start, or that was emptied or edited with + or -, and it takes that unknown QOS for a
// loop. `restates` mends the copy first, by giving once more each list that slurmdbd will follow.
void add_preempt_commands(const Accounting& now, const Accounting& wanted, bool restates,
                          AccountsCommands& commands);

}  // namespace confc::rollout
