#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "remote/ssh/ssh.h"
#include "rollout/intent.h"

// The options of the commands that reach the fleet.
namespace confc::cli {

// Each returns `own` and more. Those for reading a fleet include those for connecting, and so on.
std::vector<Option> with_connection_options(std::vector<Option> own);
std::vector<Option> with_reading_options(std::vector<Option> own);
std::vector<Option> with_planning_options(std::vector<Option> own);
std::vector<Option> with_running_options(std::vector<Option> own);

// Lays the command line over `options`.
Result<rollout::RunOptions> fleet_options(const Arguments& arguments, rollout::RunOptions options);
Result<remote::SshOptions> ssh_options(const Arguments& arguments, const spec::Fleet& fleet);

// The word as one would type it in a shell.
std::string typed(const std::string& word);

// The options given that a later command needs to reach the same journal, ready to be typed.
std::string connection_words(const Arguments& arguments, const spec::Fleet& fleet);

}  // namespace confc::cli
