#pragma once

#include <memory>

#include "rollout/transport/link.h"
#include "rollout/transport/route.h"
#include "rollout/transport/ssh.h"

namespace confc::rollout {

// Runs the command through the `ssh` on PATH. The references must outlive the link.
std::unique_ptr<Link> make_system_link(RemoteCommand& command, const Route& route, const SshOptions& options);

}  // namespace confc::rollout
