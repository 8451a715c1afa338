#pragma once

#include "rollout/accounts/command.h"

namespace confc::rollout {

// Adds the commands that add and modify the users' associations. A call of sacctmgr costs far more than a
// name in it, so each takes all the users that get the same.
void add_member_commands(const Accounting& now, const Accounting& wanted, AccountsCommands& commands);

}  // namespace confc::rollout
