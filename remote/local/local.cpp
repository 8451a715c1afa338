#include "remote/local/local.h"

#include <array>
#include <cerrno>
#include <deque>
#include <utility>

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "remote/ssh/descriptor.h"

namespace confc::remote {
namespace {

struct LocalCommand {
  pid_t process = 0;
  Descriptor data;  // its standard input and output
  Descriptor errors;
  std::string input;
  bool finishes = false;
};

// Returns an errno value. The command stays in our process group, so that Ctrl-C ends it too.
int spawn_shell(std::string text, LocalCommand& command) {
  std::array<Descriptor, 2> theirs;
  for (const int index : {0, 1}) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
    (index == 0 ? command.data : command.errors) = Descriptor(ends[0]);
    theirs[index] = Descriptor(ends[1]);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int target : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, theirs[target == STDERR_FILENO ? 1 : 0].number(), target);
  std::string shell = "/bin/sh";
  std::string option = "-c";
  const std::array<char*, 4> arguments{shell.data(), option.data(), text.data(), nullptr};
  const int error =
      posix_spawn(&command.process, shell.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

class LocalTransport final : public Transport {
 public:
  LocalTransport() = default;
  LocalTransport(const LocalTransport&) = delete;
  LocalTransport& operator=(const LocalTransport&) = delete;
  ~LocalTransport() override {
    for (LocalCommand& command : commands_) let_go(command);
  }

  ConnectionId open(const Endpoint& /*endpoint*/, const std::string& text) override {
    const ConnectionId id = commands_.size();
    if (const int error = spawn_shell(text, commands_.emplace_back()); error != 0) {
      commands_.back() = {};
      events_.push_back(
          {id, TransportEvent::Kind::unreachable, "cannot run /bin/sh: " + describe_errno(error)});
    } else {
      events_.push_back({id, TransportEvent::Kind::started});
    }
    return id;
  }

  void send(ConnectionId id, std::string bytes) override { commands_[id].input += bytes; }
  void finish(ConnectionId id) override { commands_[id].finishes = true; }
  void close(ConnectionId id) override { let_go(commands_[id]); }

  std::vector<TransportEvent> wait(std::chrono::milliseconds limit) override {
    std::vector<pollfd> watched;
    for (LocalCommand& command : commands_) {
      write_input(command);
      watched.push_back(
          {command.data.number(), static_cast<short>(POLLIN | (command.input.empty() ? 0 : POLLOUT))});
      watched.push_back({command.errors.number(), POLLIN});
    }
    poll(watched.data(), watched.size(), events_.empty() ? static_cast<int>(limit.count()) : 0);
    for (ConnectionId id = 0; id < commands_.size(); ++id) {
      LocalCommand& command = commands_[id];
      if (!command.data) continue;
      read_output(id, command.errors, TransportEvent::Kind::error_output);
      read_output(id, command.data, TransportEvent::Kind::output);
      if (command.data) continue;
      int status = 0;
      waitpid(std::exchange(command.process, 0), &status, 0);
      command.errors = {};
      events_.push_back({.connection = id,
                         .kind = TransportEvent::Kind::exited,
                         .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)});
    }
    return std::exchange(events_, {});
  }

 private:
  // As when an SSH connection is dropped, the command reads what is left and then the end of its input.
  static void let_go(LocalCommand& command) {
    write_input(command);
    const pid_t process = std::exchange(command, {}).process;
    if (process > 0) waitpid(process, nullptr, WNOHANG);
  }

  static void write_input(LocalCommand& command) {
    if (!command.data) return;
    const ssize_t count = ::send(command.data.number(), command.input.data(), command.input.size(),
                                 MSG_DONTWAIT | MSG_NOSIGNAL);
    // Input that the command no longer takes is dropped; its exit tells why.
    if (count >= 0 || (errno != EAGAIN && errno != EINTR))
      command.input.erase(0, static_cast<std::size_t>(count));
    if (command.finishes && command.input.empty()) shutdown(command.data.number(), SHUT_WR);
  }

  // Closes the descriptor at its end.
  void read_output(ConnectionId id, Descriptor& from, TransportEvent::Kind kind) {
    if (!from) return;
    std::string bytes(std::size_t{64} << 10, '\0');
    const ssize_t count = recv(from.number(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count > 0) {
      bytes.resize(static_cast<std::size_t>(count));
      events_.push_back({id, kind, std::move(bytes)});
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      from = {};
    }
  }

  std::deque<LocalCommand> commands_;
  std::vector<TransportEvent> events_;
};

}  // namespace

std::unique_ptr<Transport> make_local_transport() { return std::make_unique<LocalTransport>(); }

}  // namespace confc::remote
