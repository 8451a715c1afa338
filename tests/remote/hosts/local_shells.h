#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "remote/ssh/transport.h"

namespace confc::test {

// Each connection is a shell on this machine, started by a command line of the test's.
class LocalShells : public remote::Transport {
 public:
  explicit LocalShells(std::string command) : command_(std::move(command)) {}
  LocalShells(const LocalShells&) = delete;
  LocalShells& operator=(const LocalShells&) = delete;
  ~LocalShells() override {
    for (remote::ConnectionId id = 0; id < children_.size(); ++id) LocalShells::close(id);
    for (const pid_t child : children_) waitpid(child, nullptr, 0);
  }

  remote::ConnectionId open(const remote::Endpoint& /*endpoint*/, const std::string& /*command*/) override {
    std::array<int, 2> data{};
    std::array<int, 2> errors{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, data.data());
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, errors.data());
    const pid_t child = fork();
    if (child == 0) {
      dup2(data[1], 0);
      dup2(data[1], 1);
      dup2(errors[1], 2);
      execl("/bin/sh", "sh", "-c", command_.c_str(), nullptr);
      _exit(127);
    }
    ::close(data[1]);
    ::close(errors[1]);
    children_.push_back(child);
    sockets_.push_back({data[0], POLLIN, 0});
    sockets_.push_back({errors[0], POLLIN, 0});
    events_.push_back({children_.size() - 1, Kind::started});
    return children_.size() - 1;
  }

  void send(remote::ConnectionId id, std::string bytes) override {
    if (!silent) ::send(sockets_[2 * id].fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  void finish(remote::ConnectionId id) override { shutdown(sockets_[2 * id].fd, SHUT_WR); }

  void close(remote::ConnectionId id) override {
    for (const std::size_t i : {2 * id, 2 * id + 1}) {
      if (sockets_[i].fd >= 0) ::close(std::exchange(sockets_[i].fd, -1));
    }
  }

  std::vector<remote::TransportEvent> wait(std::chrono::milliseconds limit) override {
    poll(sockets_.data(), sockets_.size(), events_.empty() ? static_cast<int>(limit.count()) : 0);
    for (std::size_t i = sockets_.size(); i-- > 0;) {
      if (sockets_[i].revents == 0) continue;
      std::array<char, 4096> buffer{};
      const ssize_t size = read(sockets_[i].fd, buffer.data(), buffer.size());
      if (size > 0) {
        events_.push_back({i / 2,
                           i % 2 == 0 ? Kind::output : Kind::error_output,
                           {buffer.data(), static_cast<std::size_t>(size)}});
      } else if (i % 2 == 0) {
        events_.push_back({i / 2, Kind::exited});
        close(i / 2);
      }
    }
    return std::exchange(events_, {});
  }

  bool silent = false;  // what is sent vanishes, as on a cut cable

 private:
  using Kind = remote::TransportEvent::Kind;

  std::string command_;
  std::vector<pid_t> children_;
  std::vector<pollfd> sockets_;
  std::vector<remote::TransportEvent> events_;
};

}  // namespace confc::test
