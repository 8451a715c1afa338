#pragma once

#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "rollout/intent.h"

// What a rollout needs of the machine on which confc runs.
namespace confc::cli {

// "alice@admin1", with the user behind sudo where there is one.
std::string who_am_i();

// The commit of the repository that a CONFIG is in, if any.
rollout::Provenance git_state_of(const std::string& path);

// Whether standard input is a terminal, which echoes what it is given.
bool input_is_typed();

// Runs a site's command with /bin/sh. It reads nothing, and all its output goes to standard error.
Result<void> run_locally(const std::string& command, std::vector<std::string> variables);

}  // namespace confc::cli
