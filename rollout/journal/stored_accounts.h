#pragma once

#include "rollout/accounts/state.h"
#include "rollout/journal/stored.h"

namespace confc::rollout {

// Each field is kept under its name in a spec, with its value as sacctmgr takes it.
Stored store_accounts_edit(const AccountsEdit& edit);
AccountsEdit stored_accounts_edit(const Stored& map);

}  // namespace confc::rollout
