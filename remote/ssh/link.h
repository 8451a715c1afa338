#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "remote/ssh/loop.h"
#include "remote/ssh/mailbox.h"
#include "remote/ssh/transport.h"

namespace confc::remote {

// What waits to go to a command's standard input. Hosts that get the same bytes share them.
class InputQueue {
 public:
  void push(std::shared_ptr<const std::string> bytes) {
    if (!finished_ && !bytes->empty()) pieces_.push_back(std::move(bytes));
  }
  void finish() { finished_ = true; }

  // The same bytes at the same address until they are consumed, as libssh2 requires of a repeated write.
  std::string_view front() const {
    return pieces_.empty() ? std::string_view() : std::string_view(*pieces_.front()).substr(offset_);
  }
  void consume(std::size_t count) {
    offset_ += count;
    if (offset_ < pieces_.front()->size()) return;
    pieces_.pop_front();
    offset_ = 0;
  }
  bool at_end() const { return finished_ && pieces_.empty(); }

 private:
  std::deque<std::shared_ptr<const std::string>> pieces_;
  std::size_t offset_ = 0;
  bool finished_ = false;
};

// One command on one host. It outlives the attempts to reach that host.
struct RemoteCommand {
  ConnectionId id;
  std::shared_ptr<const std::string> text;
  EventLoop& loop;
  EventMailbox& mailbox;
  InputQueue input;
  bool started = false;

  void report(TransportEvent::Kind kind, std::string message = {}, int status = 0) {
    started = started || kind == TransportEvent::Kind::started;
    mailbox.put({.connection = id, .kind = kind, .text = std::move(message), .status = status});
  }
};

// How an attempt ended. Those that allow another never follow the start of the command.
struct LinkEnd {
  enum class Kind {
    exited,
    unreachable,
    refused,
    lost,
    port_closed,  // worth a few more tries: sshd may be restarting
    turned_away,  // worth trying until the deadline: sshd drops connections beyond MaxStartups
    unsupported,  // worth trying with the system's ssh
  };
  Kind kind;
  std::string text;
  int status = 0;
};

// One attempt to run a command. It takes no input before it has reported that the command started.
class Link {
 public:
  virtual ~Link() = default;

  // Does what can be done without blocking, and asks the loop to wake it for the rest.
  virtual std::optional<LinkEnd> advance() = 0;
};

}  // namespace confc::remote
