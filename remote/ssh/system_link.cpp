#include "remote/ssh/system_link.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "remote/ssh/ssh_program.h"

namespace confc::remote {
namespace {

constexpr std::size_t max_ssh_message_bytes = 8192;

class SystemLink final : public Link {
 public:
  SystemLink(RemoteCommand& command, const Route& route, const SshOptions& options)
      : command_(command), route_(route), spawn_error_(spawn(ssh_arguments(route, options, *command.text))) {}
  SystemLink(const SystemLink&) = delete;
  SystemLink& operator=(const SystemLink&) = delete;

  ~SystemLink() override {
    if (process_ <= 0) return;
    kill(-process_, SIGKILL);  // its group, which holds any ProxyCommand
    waitpid(process_, nullptr, 0);
  }

  std::optional<LinkEnd> advance() override {
    if (spawn_error_ != 0)
      return LinkEnd{LinkEnd::Kind::unreachable, "cannot run ssh: " + describe_errno(spawn_error_)};
    // In this order, what the command wrote is never taken for ssh's own message.
    const std::string errors = read_some(errors_);
    take_output(read_some(data_));
    take_errors(errors);
    if (data_ && command_.started) write_input();
    return data_ ? std::nullopt : reap();
  }

 private:
  int spawn(std::vector<std::string> arguments) {
    std::array<Descriptor, 2> theirs;
    for (const int index : {0, 1}) {
      std::array<int, 2> ends{};
      if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
      Descriptor& ours = index == 0 ? data_ : errors_;
      ours = Descriptor(ends[0]);
      theirs[index] = Descriptor(ends[1]);
      command_.loop.watch(ours, command_.id, false);
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs[0].number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs[0].number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs[1].number(), STDERR_FILENO);
    // In a session of its own, ssh survives the Ctrl-C that starts a rollback, and cannot prompt.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    std::vector<char*> pointers;
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    pid_t process = 0;
    const int error = posix_spawnp(&process, "ssh", &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0) process_ = process;
    return error;
  }

  // Closes the descriptor at its end.
  static std::string read_some(Descriptor& from) {
    if (!from) return {};
    std::array<char, 64 << 10> buffer;
    const ssize_t count = recv(from.number(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count > 0) return {buffer.data(), static_cast<std::size_t>(count)};
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) from = {};
    return {};
  }

  void take_output(std::string bytes) {
    if (!command_.started) {
      before_mark_ += bytes;
      const std::size_t mark = before_mark_.find(fmt::format("{}\n", logged_in_mark));
      if (mark == std::string::npos) return;
      bytes = std::exchange(before_mark_, {}).substr(mark + logged_in_mark.size() + 1);
      messages_.clear();
      command_.report(TransportEvent::Kind::started);
    }
    if (!bytes.empty()) command_.report(TransportEvent::Kind::output, std::move(bytes));
  }

  void take_errors(const std::string& bytes) {
    if (bytes.empty()) return;
    if (command_.started) {
      command_.report(TransportEvent::Kind::error_output, bytes);
    } else if (messages_.size() < max_ssh_message_bytes) {
      messages_ += bytes;
    }
  }

  void write_input() {
    InputQueue& input = command_.input;
    bool blocked = false;
    while (!input.front().empty() && !blocked) {
      const std::string_view bytes = input.front();
      const ssize_t count = send(data_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      blocked = count < 0 && (errno == EAGAIN || errno == EINTR);
      // Input that ssh no longer takes is dropped; its exit tells why.
      if (!blocked) input.consume(count < 0 ? bytes.size() : static_cast<std::size_t>(count));
    }
    if (input.at_end()) shutdown(data_.number(), SHUT_WR);
    if (blocked != std::exchange(awaits_room_, blocked)) command_.loop.watch(data_, command_.id, blocked);
  }

  std::optional<LinkEnd> reap() {
    int status = 0;
    const pid_t reaped = waitpid(process_, &status, WNOHANG);
    if (reaped == 0) {
      command_.loop.wake_at(std::chrono::steady_clock::now() + reap_pause_, command_.id);
      reap_pause_ = std::min(2 * reap_pause_, std::chrono::milliseconds(500));
      return std::nullopt;
    }
    process_ = 0;
    for (std::string rest = read_some(errors_); !rest.empty(); rest = read_some(errors_)) take_errors(rest);
    if (!command_.started) return read_ssh_failure(messages_, route_);
    // ssh also answers 255 when a signal ended the command, and does not tell the two apart.
    if (reaped < 0 || !WIFEXITED(status) || WEXITSTATUS(status) == 255) {
      return LinkEnd{LinkEnd::Kind::lost, "ssh lost the connection, or the command was killed"};
    }
    return LinkEnd{.kind = LinkEnd::Kind::exited, .status = WEXITSTATUS(status)};
  }

  RemoteCommand& command_;
  const Route& route_;
  pid_t process_ = 0;
  Descriptor data_;  // ssh's standard input and output
  Descriptor errors_;
  int spawn_error_;
  bool awaits_room_ = false;
  std::chrono::milliseconds reap_pause_{1};
  std::string before_mark_;
  std::string messages_;
};

}  // namespace

std::unique_ptr<Link> make_system_link(RemoteCommand& command, const Route& route,
                                       const SshOptions& options) {
  return std::make_unique<SystemLink>(command, route, options);
}

}  // namespace confc::remote
