#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "compiler/source/result.h"
#include "remote/ssh/transport.h"

namespace confc::remote {

// Empty fields follow ssh_config and OpenSSH's defaults.
struct SshOptions {
  enum class Client { automatic, libssh2, system };

  std::string user;
  int port = 0;
  std::vector<std::string> identity_files;
  std::string config_file;
  std::string known_hosts_file;
  std::size_t fanout = 64;  // handshakes under way at once; established connections do not count
  std::chrono::seconds connect_timeout{20};
  Client client = Client::automatic;
};

// Fails when the options cannot be used, or when the limit on open files is too low for `hosts`.
Result<std::unique_ptr<Transport>> make_ssh_transport(const SshOptions& options, std::size_t hosts);

}  // namespace confc::remote
