#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "rollout/transport/link.h"
#include "rollout/transport/login.h"
#include "rollout/transport/route.h"
#include "rollout/transport/wire.h"

namespace confc::rollout {

// Runs the command through libssh2. The references must outlive the link.
std::unique_ptr<Link> make_library_link(RemoteCommand& command, const Route& route,
                                        std::vector<SocketAddress> addresses, std::chrono::seconds timeout,
                                        LoginState& logins);

}  // namespace confc::rollout
