#pragma once

#include "rollout/accounts/command.h"

namespace confc::rollout {

// What sacctmgr has refused so far. Each has a way round, which takes more commands.
struct Refusals {
  bool default_qos = false;  // of an account
  bool preemption_loop = false;
};

// The commands that add and modify until the database holds all of `wanted`, each after what it needs. They
// remove no entry. Where the database does not know the cluster, they end with adding it.
AccountsCommands building_commands(const Accounting& now, const Accounting& wanted, Refusals refusals = {});

}  // namespace confc::rollout
