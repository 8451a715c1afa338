#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <sys/types.h>

#include "remote/ssh/descriptor.h"
#include "remote/ssh/ssh.h"
#include "tests/support/folder.h"

namespace confc::test {

// Empty when it is not installed.
std::string find_sshd();

// Runs a shell script that must succeed, and returns its output.
std::string shell(const std::string& script);

void await(const std::function<bool()>& condition);

// A program that ends with this object, or with the tests.
class Background {
 public:
  explicit Background(std::vector<std::string> arguments);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  bool ended();

 private:
  pid_t process_;
};

// A loopback port that nothing else can take. It refuses connections until listen() is called on it.
struct ReservedPort {
  ReservedPort();
  remote::Descriptor socket;
  int number = 0;
};

// Everything that one connection reported.
struct Outcome {
  remote::TransportEvent::Kind end = remote::TransportEvent::Kind::notice;
  std::string cause;
  int status = -1;
  bool started = false;
  std::string output;
  std::string errors;
  std::string notice;
};

// An sshd on loopback that runs as the current user, and options that reach it under any host name. Its
// folder holds the Ed25519 keys `host` and `user`, `authorized` and `known_hosts`.
class SshTest : public testing::Test {
 protected:
  using Kind = remote::TransportEvent::Kind;

  SshTest();

  // Runs a script in the folder.
  std::string in_folder(const std::string& script) const;
  void make_key(const std::string& name, const std::string& options = "-t ed25519") const;
  // In both files the first line for a keyword wins, and these lines come first.
  void start_server(const std::string& lines = "");
  void configure_client(const std::string& lines = "");
  void trust(const std::string& hosts, const std::string& key = "host") const;

  void connect(std::size_t hosts = 1);
  remote::ConnectionId open(const std::string& command);
  void wait_for(const std::function<bool()>& condition);
  const Outcome& wait_for_end(remote::ConnectionId connection);
  // With a new transport.
  Outcome run(const std::string& command = "true", const std::string& input = "");

  Folder folder;
  ReservedPort port;
  remote::SshOptions options;
  std::optional<Background> server;
  std::unique_ptr<remote::Transport> transport;
  std::vector<Outcome> outcomes;
};

void PrintTo(const Outcome& outcome, std::ostream* stream);

// The command exited with 0, and the notice matches; "" asks for libssh2 all the way.
MATCHER_P(Succeeded, notice, "") {
  return arg.end == remote::TransportEvent::Kind::exited && arg.status == 0 &&
         testing::Matcher<std::string>(notice).Matches(arg.notice);
}

MATCHER_P2(NeverStarted, end, cause, "") {
  return !arg.started && arg.end == end && arg.cause.find(cause) != std::string::npos;
}

}  // namespace confc::test
