#pragma once

#include <string>
#include <vector>

#include "remote/ssh/ssh_config.h"
#include "remote/ssh/transport.h"

// `ssh -o HostName=10.0.0.1 n1` tests `Match host` against the address, and puts the address in for %h.
namespace confc::remote {

// The options, such as "proxyjump=gate", that give that command the settings of a plain `ssh n1`, which are
// `by_name`. Only a ProxyCommand gets the address for %h, since it makes the connection.
std::vector<std::string> settings_to_keep(const SshConfig& config, const HostSettings& by_name,
                                          const Endpoint& endpoint, const std::string& user);

}  // namespace confc::remote
