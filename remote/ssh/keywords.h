#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "remote/ssh/ssh_config.h"

// What the keywords of ssh_config mean for a connection through libssh2.
namespace confc::remote {

// Why only the system's ssh can honour these settings; empty when libssh2 can.
std::string needs_system_ssh(const HostSettings& settings);

// Whether lines may apply that `settings` lacks, as after `Match exec` or CanonicalizeHostname.
bool only_ssh_can_match(const HostSettings& settings);

// What undoes the settings that would keep ssh from running a command with its input. An ssh that is too old
// for a keyword stops at it, so each is given only where ssh_config may use it.
std::vector<std::string> session_overrides(const HostSettings& settings);

// The algorithms of `ours` that a value such as "-*-ctr" or "a,b" permits. Both are separated by commas.
std::string permitted_algorithms(std::string_view ours, std::string_view value);
// The same, in the order that a value such as "b,a" or "^b" gives.
std::string preferred_algorithms(std::string_view ours, std::string_view value);

}  // namespace confc::remote
