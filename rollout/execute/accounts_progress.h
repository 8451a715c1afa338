#pragma once

#include "rollout/accounts/state.h"

namespace confc::rollout {

// How far a run has come with the accounts and reservations. An entry leaves a list only when it was read
// back.
struct AccountsProgress {
  bool touched = false;   // a command was given
  AccountsScope not_old;  // the entries that may not be as they were
  AccountsScope not_new;  // and those that may not be as they should become
};

}  // namespace confc::rollout
