#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "remote/hosts/hosts.h"
#include "remote/ssh/transport.h"

namespace confc::remote {

// Hosts hear from confc this often. Their watchdogs act after eight missed beats.
inline constexpr Seconds heartbeat{5};

struct ShellOptions {
  bool sudo = false;
  std::string journal_dir;
  std::string path;            // searched for programs before the host's own
  std::string_view additions;  // shell text that follows host.sh
  Milliseconds beat = heartbeat;
  std::function<void(std::size_t done, std::size_t total)> on_progress;
  std::function<void(const std::string& host, const std::string& text)> on_notice;
};

// Hosts that each run host.sh over one connection.
std::unique_ptr<Hosts> make_shell_hosts(std::unique_ptr<Transport> transport, ShellOptions options);

}  // namespace confc::remote
