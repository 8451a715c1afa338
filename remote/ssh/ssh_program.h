#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "remote/ssh/link.h"
#include "remote/ssh/route.h"
#include "remote/ssh/ssh.h"

// What the system's ssh is told, and what its answers mean.
namespace confc::remote {

// ssh prints this, through LocalCommand, once it has logged in. It has no other way to say so.
inline constexpr std::string_view logged_in_mark = "confc-logged-in";

std::vector<std::string> ssh_arguments(const Route& route, const SshOptions& options,
                                       const std::string& command);

// What it means that ssh gave up with these messages before it had logged in.
LinkEnd read_ssh_failure(std::string_view messages, const Route& route);

}  // namespace confc::remote
