#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "remote/ssh/link.h"
#include "remote/ssh/login.h"
#include "remote/ssh/route.h"
#include "remote/ssh/wire.h"
#include "remote/ssh/workers.h"

namespace confc::remote {

// What all connections of a transport share.
struct SshServices {
  SshOptions options;
  Router router;
  BlockingWorkers lookups{16};
  LoginState logins;
};

// Gets a command started on one host: finds the route, makes attempts until the deadline, and changes to the
// system's ssh when libssh2 cannot go on. It lives on the thread of its loop.
class SshConnection {
 public:
  SshConnection(Endpoint endpoint, RemoteCommand command, SshServices& services)
      : endpoint_(std::move(endpoint)), command_(std::move(command)), services_(services) {}

  InputQueue& input() { return command_.input; }

  // Starts the clock. Nothing happens before.
  void begin();
  // False once the last event has been reported.
  bool advance();
  bool is_connecting() const { return deadline_ && !command_.started; }

 private:
  struct Destination {
    Route route;
    std::vector<SocketAddress> addresses;
  };

  static Result<Destination> locate(const Endpoint& endpoint, SshServices& services);
  void restart_clock();
  std::optional<LinkEnd> attempt();
  bool recover(const LinkEnd& end);
  LinkEnd timed_out() const;
  void report(LinkEnd end);

  Endpoint endpoint_;
  RemoteCommand command_;
  SshServices& services_;
  std::future<Result<Destination>> located_;
  std::optional<Destination> destination_;
  std::unique_ptr<Link> link_;
  bool uses_system_ssh_ = false;
  std::optional<SteadyTime> deadline_;
  SteadyTime next_attempt_;
  std::chrono::milliseconds pause_{50};
  std::string last_failure_;
};

}  // namespace confc::remote
