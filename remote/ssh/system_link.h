#pragma once

#include <memory>

#include "remote/ssh/link.h"
#include "remote/ssh/route.h"
#include "remote/ssh/ssh.h"

namespace confc::remote {

// Runs the command through the `ssh` on PATH. The references must outlive the link.
std::unique_ptr<Link> make_system_link(RemoteCommand& command, const Route& route, const SshOptions& options);

}  // namespace confc::remote
