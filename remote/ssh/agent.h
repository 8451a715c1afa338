#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "remote/ssh/descriptor.h"

namespace confc::remote {

// One connection to ssh-agent for all hosts. libssh2's own client needs a connection for each session and
// blocks inside the handshake, so that a slow or forwarded agent would stall every host of a loop.
class Agent {
 public:
  // An agent that is absent, or silent for `patience`, has no keys.
  Agent(const std::string& socket_path, std::chrono::seconds patience);

  const std::vector<std::string>& public_keys() const { return public_keys_; }

  // The bare signature of a login request; empty when the agent declines. Blocks. Any thread may call it.
  std::optional<std::string> sign(std::string_view public_key, std::string_view request);

 private:
  std::string ask(std::string_view message);

  std::mutex mutex_;
  Descriptor socket_;
  std::vector<std::string> public_keys_;
};

}  // namespace confc::remote
