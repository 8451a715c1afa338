#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace confc::remote {

// Signs a login request; empty when that fails. Any thread may call it.
using Signer = std::function<std::optional<std::string>(std::string_view request)>;

// For the private part of an unlocked OpenSSH key file. Null unless it is the Ed25519 key of `public_key`.
// libssh2 would parse the file again for each host, which is half of what a connection costs confc.
Signer ed25519_signer(std::string_view private_part, std::string_view public_key);

}  // namespace confc::remote
