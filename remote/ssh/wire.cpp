#include "remote/ssh/wire.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include "compiler/source/text.h"

namespace confc::remote {
namespace {

constexpr std::size_t wire_buffer_bytes = 32 << 10;

void set_socket_option(const Descriptor& socket, int level, int name, std::int64_t value) {
  const int narrowed = static_cast<int>(value);
  setsockopt(socket.number(), level, name, &narrowed, sizeof narrowed);
}

// EINPROGRESS while the connection is being made, then 0 or why it failed.
int connect_status(const Descriptor& socket) {
  pollfd ready{.fd = socket.number(), .events = POLLOUT};
  if (poll(&ready, 1, 0) <= 0) return EINPROGRESS;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket.number(), SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

}  // namespace

Result<std::vector<SocketAddress>> look_up(const std::string& host, int port, int family) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_family = family, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
  if (code != 0) {
    return fail("the name cannot be resolved: " +
                (code == EAI_SYSTEM ? describe_errno(errno) : to_lower(gai_strerror(code))));
  }
  std::vector<SocketAddress> addresses;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    addresses.push_back({.size = entry->ai_addrlen});
    std::memcpy(&addresses.back().storage, entry->ai_addr, entry->ai_addrlen);
  }
  freeaddrinfo(found);
  return addresses;
}

Wire::Wire(RemoteCommand& command, std::vector<SocketAddress> addresses, std::chrono::seconds timeout)
    : command_(command), addresses_(std::move(addresses)), timeout_(timeout) {}

int Wire::dial(const SocketAddress& address) {
  socket_ = Descriptor(socket(address.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!socket_) return errno;
  set_socket_option(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
  // A host that falls silent is lost after three timeouts, whether or not anything is being sent to it.
  set_socket_option(socket_, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_socket_option(socket_, IPPROTO_TCP, TCP_KEEPIDLE, timeout_.count());
  set_socket_option(socket_, IPPROTO_TCP, TCP_KEEPINTVL, timeout_.count());
  set_socket_option(socket_, IPPROTO_TCP, TCP_USER_TIMEOUT, 3 * 1000 * timeout_.count());
  if (::connect(socket_.number(), reinterpret_cast<const sockaddr*>(&address.storage), address.size) != 0 &&
      errno != EINPROGRESS) {
    return errno;
  }
  command_.loop.watch(socket_, command_.id, true);
  address_deadline_ = std::chrono::steady_clock::now() +
                      std::chrono::milliseconds(timeout_) / static_cast<int>(addresses_.size());
  command_.loop.wake_at(address_deadline_, command_.id);
  return connect_status(socket_);
}

std::optional<LinkEnd> Wire::connect() {
  while (socket_ || next_address_ < addresses_.size()) {
    int status = socket_ ? connect_status(socket_) : dial(addresses_[next_address_++]);
    if (status == EINPROGRESS && next_address_ < addresses_.size() &&
        std::chrono::steady_clock::now() >= address_deadline_) {
      status = ETIMEDOUT;
    }
    connected_ = status == 0;
    if (connected_ || status == EINPROGRESS) return std::nullopt;
    // Of several addresses, the one where something answered says most.
    if (error_ != ECONNREFUSED) error_ = status;
    socket_ = {};
  }
  const auto kind = error_ == ECONNREFUSED                    ? LinkEnd::Kind::port_closed
                    : error_ == ECONNRESET || error_ == EPIPE ? LinkEnd::Kind::turned_away
                                                              : LinkEnd::Kind::unreachable;
  return LinkEnd{kind, "cannot connect: " + describe_errno(error_)};
}

// One read for each turn, so that a talkative host cannot starve the others of its loop.
void Wire::receive() {
  if (!broken_.empty()) return;
  std::array<char, 2 * wire_buffer_bytes> buffer;
  const ssize_t count = recv(socket_.number(), buffer.data(), buffer.size(), 0);
  if (count > 0) {
    received_.append(buffer.data(), static_cast<std::size_t>(count));
    // Until a command runs, sshd holds back a packet while an earlier one is unacknowledged: 40 ms each time.
    if (!command_.started) set_socket_option(socket_, IPPROTO_TCP, TCP_QUICKACK, 1);
  } else if (count == 0) {
    broken_ = "the host closed the connection";
  } else if (errno != EAGAIN && errno != EINTR) {
    broken_ = "the connection broke: " + describe_errno(errno);
  }
}

std::size_t Wire::take(char* buffer, std::size_t size) {
  const std::size_t count = received_.copy(buffer, size, taken_);
  taken_ += count;
  if (!has_input()) {
    std::string().swap(received_);
    taken_ = 0;
  }
  return count;
}

void Wire::flush() {
  if (!connected_) return;
  if (!unsent_.empty()) {
    const ssize_t count = send(socket_.number(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
    // After a failure there may still be something to read, so it is left to receive() to notice.
    const bool failed = count < 0 && errno != EAGAIN && errno != EINTR;
    unsent_.erase(0, failed ? unsent_.size() : static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    if (unsent_.empty()) std::string().swap(unsent_);
  }
  if (awaits_room_ == unsent_.empty()) {
    awaits_room_ = !unsent_.empty();
    command_.loop.watch(socket_, command_.id, awaits_room_);
  }
}

bool Wire::is_full() const { return unsent_.size() >= wire_buffer_bytes; }

}  // namespace confc::remote
