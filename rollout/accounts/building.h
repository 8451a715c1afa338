#pragma once

#include "rollout/accounts/command.h"

namespace confc::rollout {

// The commands that add and modify until the database holds all of `wanted`, each after what it needs. They
// remove no entry. Where the database does not know the cluster, they end with adding it.
AccountsCommands building_commands(const Accounting& now, const Accounting& wanted);

}  // namespace confc::rollout
