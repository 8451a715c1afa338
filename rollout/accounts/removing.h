#pragma once

#include "live/accounts.h"
#include "rollout/accounts/command.h"

namespace confc::rollout {

// The commands that remove what `wanted` lacks: the users' associations, the accounts from the bottom, the
// QOS.
//
// After 22.05, slurmdbd may refuse to remove one of several associations in a user's default account. With
// `by_detour` the user has another default for that moment.
AccountsCommands removing_commands(const live::LiveAccounts& now, const Accounting& wanted, bool by_detour);

}  // namespace confc::rollout
