#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/socket.h>

#include "compiler/source/result.h"
#include "remote/ssh/descriptor.h"
#include "remote/ssh/link.h"

namespace confc::remote {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = 0;
};

// Blocks, unless `host` is an address.
Result<std::vector<SocketAddress>> look_up(const std::string& host, int port, int family);

// A TCP connection with a buffer each way, between libssh2 and the socket. It keeps two things from libssh2:
// a write that would block, after which it forbids every call but the same one again; and the end of the
// connection, after which it withholds output that has already arrived.
class Wire {
 public:
  // Tries the addresses in turn, each for its share of `timeout`.
  Wire(RemoteCommand& command, std::vector<SocketAddress> addresses, std::chrono::seconds timeout);

  // Until connected() or an end, call it whenever woken.
  std::optional<LinkEnd> connect();
  bool connected() const { return connected_; }
  int descriptor() const { return socket_.number(); }

  void receive();
  // Moves received bytes into `buffer`, and returns how many.
  std::size_t take(char* buffer, std::size_t size);
  bool has_input() const { return taken_ < received_.size(); }

  void put(std::string_view bytes) { unsent_.append(bytes); }
  void flush();
  bool is_full() const;

  // Why nothing more will arrive; empty while something may.
  const std::string& broken() const { return broken_; }

 private:
  int dial(const SocketAddress& address);

  RemoteCommand& command_;
  std::vector<SocketAddress> addresses_;
  std::size_t next_address_ = 0;
  std::chrono::seconds timeout_;
  SteadyTime address_deadline_;
  int error_ = 0;
  Descriptor socket_;
  bool connected_ = false;
  bool awaits_room_ = true;
  std::string received_;
  std::size_t taken_ = 0;
  std::string unsent_;
  std::string broken_;
};

}  // namespace confc::remote
