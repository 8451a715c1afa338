#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "remote/ssh/link.h"
#include "remote/ssh/login.h"
#include "remote/ssh/route.h"
#include "remote/ssh/wire.h"

namespace confc::remote {

// Runs the command through libssh2. The references must outlive the link.
std::unique_ptr<Link> make_library_link(RemoteCommand& command, const Route& route,
                                        std::vector<SocketAddress> addresses, std::chrono::seconds timeout,
                                        LoginState& logins);

}  // namespace confc::remote
