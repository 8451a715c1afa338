#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rollout/transport/link.h"
#include "rollout/transport/route.h"
#include "rollout/transport/ssh.h"

namespace confc::rollout {

// Runs the command through the `ssh` on PATH. The references must outlive the link.
std::unique_ptr<Link> make_system_link(RemoteCommand& command, const Route& route, const SshOptions& options);

std::vector<std::string> ssh_arguments(const Route& route, const SshOptions& options,
                                       const std::string& command);

// What it means that ssh gave up with these messages before it had logged in.
LinkEnd read_ssh_failure(std::string_view messages, const Route& route);

}  // namespace confc::rollout
