#pragma once

#include "rollout/accounts/command.h"

namespace confc::rollout {

// The commands that add and modify until the database holds all of `wanted`, each after what it needs. They
// remove no entry. Where the database does not know the cluster, they end with adding it.
// `by_detour` is for when sacctmgr has refused an account's default QOS.
AccountsCommands building_commands(const Accounting& now, const Accounting& wanted, bool by_detour = false);

}  // namespace confc::rollout
