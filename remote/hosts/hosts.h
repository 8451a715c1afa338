#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "remote/ssh/transport.h"

namespace confc::remote {

using Seconds = std::chrono::seconds;
using Milliseconds = std::chrono::milliseconds;

// The shell functions that confc calls. The scripts here say what each takes; `locate` is one that its user
// adds.
enum class Verb {
  locate,
  inspect,
  access,
  matches,
  fetch,
  run,
  interpret,
  usable,
  daemon,
  holder,
  lock,
  step_aside,
  step_in,
  release,
  runs,
  records,
  expect_last,
  record,
  stage,
  retire,
  shelve,
  switch_files,
  restore,
  prune,
  offspring,
  stop,
  hurry,
  start,
  arm,
  owe,
};

struct Op {
  Verb verb = Verb::run;
  std::vector<std::string> words;
  std::shared_ptr<const std::string> bytes;  // a last argument that may hold any byte
  bool may_fail = false;                     // otherwise a failure ends the order
};

// A program with its arguments, whose failure does not end the order.
Op attempt(std::vector<std::string> command);

struct Order {
  std::string host;
  std::vector<Op> ops;
  std::optional<Op> if_slow;  // run beside them every few seconds, until they have ended
};

struct Answer {
  int status = 0;
  std::string text;  // standard output and standard error
};

struct Reply {
  enum class State {
    done,         // every op was tried
    failed,       // the last answer is a failure that ended the order
    timed_out,    // what the host was doing has been ended, and it can be given further orders
    unreachable,  // no connection was ever made
    refused,      // the host key, the login or sudo was refused
    lost,         // the connection broke, so the host is recovering by itself
  };
  State state = State::done;
  std::vector<Answer> answers;
  std::string problem;  // one line without the host's name, so that equal ones fold

  bool ok() const { return state == State::done; }
  bool connected() const { return ok() || state == State::failed || state == State::timed_out; }
};

// The edge of a rollout: the hosts, and the clock by which it waits for them.
class Hosts {
 public:
  virtual ~Hosts() = default;

  // Begins to connect, unless a host of that name is known already.
  virtual void connect(const Endpoint& endpoint) = 0;
  // Gives each host its order, all at once. Each has `limit` to answer. Replies are in the orders' sequence.
  virtual std::vector<Reply> exchange(const std::vector<Order>& orders, Seconds limit) = 0;
  // Waits, while the hosts go on hearing from us.
  virtual void pause(Milliseconds time) = 0;
  // A clock that never steps.
  virtual Milliseconds now() const = 0;

  Reply ask(const std::string& host, std::vector<Op> ops, Seconds limit);
};

// The last few lines of a command's output, as one printable line.
std::string gist(const Answer& answer);

}  // namespace confc::remote
