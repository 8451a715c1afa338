#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "rollout/accounts/state.h"

namespace confc::rollout {

// One call of sacctmgr or scontrol. Each word is an argument of its own, so no text needs quoting.
struct AccountsCommand {
  std::vector<std::string> words;
  AccountsScope touches;
};

using AccountsCommands = std::vector<AccountsCommand>;

// `sacctmgr --immediate` with these words, and then the settings.
AccountsCommand sacctmgr(std::vector<std::string> words, std::span<const std::string> settings,
                         AccountsScope touches);

// The KEY=VALUE words that turn one entry's values into the other's. TRES are merged into those that are set,
// so each that goes is named with -1. The fields in `skipped` are left to the caller.
std::vector<std::string> settings_between(const AttributeValues& before, const AttributeValues& after,
                                          accounting::Entity entity = accounting::Entity::association,
                                          std::initializer_list<Attribute> skipped = {});

// Comma-separated lists, each short enough for one argument and for one step's deadline.
std::vector<std::span<const std::string>> in_lists(std::span<const std::string> names,
                                                   std::size_t most = 250);

}  // namespace confc::rollout
