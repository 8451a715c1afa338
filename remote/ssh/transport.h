#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

namespace confc::remote {

// Numbers the connections of one transport, from 0, in the order in which they were opened.
using ConnectionId = std::size_t;

struct Endpoint {
  std::string host;     // the name to look up in ssh_config and known_hosts
  std::string address;  // where to connect when ssh_config gives no HostName; empty for `host`
};

struct TransportEvent {
  enum class Kind {
    started,       // the command runs
    output,        // `text` came from its standard output, cut anywhere
    error_output,  // the same for standard error
    exited,        // the last event; `status` is 128 + N after signal N
    unreachable,   // the last event: no name, no route, refused or timed out before the command began
    refused,       // the last event: the host key or the login was not accepted
    lost,          // the last event: the connection broke while the command ran
    notice,        // something that the user should know, such as why the system's ssh is used
  };
  ConnectionId connection = 0;
  Kind kind = Kind::output;
  std::string text;  // for a failure, the cause and remedy without the host's name, so that equal ones fold
  int status = 0;
};

// Runs one long-lived command on each of many hosts. Only wait() blocks. One thread uses a transport.
class Transport {
 public:
  virtual ~Transport() = default;

  // `command` goes to the user's login shell as it is.
  virtual ConnectionId open(const Endpoint& endpoint, const std::string& command) = 0;
  // Queues bytes for the command's standard input. It may be called before `started`.
  virtual void send(ConnectionId connection, std::string bytes) = 0;
  // Closes standard input once the queue is empty.
  virtual void finish(ConnectionId connection) = 0;
  // Drops the connection at once. No event follows.
  virtual void close(ConnectionId connection) = 0;
  // Returns as soon as there are events, or with none after `limit`.
  virtual std::vector<TransportEvent> wait(std::chrono::milliseconds limit) = 0;
};

}  // namespace confc::remote
