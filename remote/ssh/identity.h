#pragma once

#include <string>
#include <string_view>

#include "remote/ssh/signer.h"

namespace confc::remote {

// A key to log in with.
struct Identity {
  std::string public_key;   // as it goes over the wire
  std::string private_key;  // the text of the key file; empty when the agent signs
  Signer sign;              // null when libssh2 or the agent signs
};

struct KeyFile {
  enum class State {
    missing,
    usable,
    locked,   // by a passphrase, so only an agent can use it
    exposed,  // other users can read it, so ssh would not use it either
    foreign,  // in a format that is left to the system's ssh
  };
  State state = State::missing;
  Identity identity;  // the public key may be known in any state
  bool has_certificate = false;
};

KeyFile parse_key_file(std::string_view text);
// Also looks at PATH.pub and PATH-cert.pub.
KeyFile read_key_file(const std::string& path);

// Whether the libssh2 in use can make and check the RSA signatures that current servers ask for.
bool libssh2_has_rsa_sha2();

inline constexpr std::string_view certificate_reason = "the login may need a certificate";

// Why libssh2 cannot log in with a key of this type; empty when it can.
std::string unsupported_key(std::string_view type);

}  // namespace confc::remote
