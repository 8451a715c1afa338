#pragma once

#include <atomic>
#include <cstddef>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <libssh2.h>

#include "remote/ssh/link.h"
#include "remote/ssh/route.h"
#include "remote/ssh/workers.h"

namespace confc::remote {

// What all logins of a transport share.
struct LoginState {
  BlockingWorkers signer{1};
  // The hash of the key that worked last. It is tried first, since each wrong key costs a round trip.
  std::atomic<std::size_t> last_accepted = 0;
};

// Offers a route's keys in turn on a session whose host key has been checked.
class KeyLogin {
 public:
  KeyLogin(RemoteCommand& command, const Route& route, LoginState& shared);

  // Until succeeded() or an end, call it whenever woken.
  std::optional<LinkEnd> advance(LIBSSH2_SESSION* session);
  bool succeeded() const { return succeeded_; }
  // The end to report when the server hangs up instead of answering.
  LinkEnd interrupted(const std::string& cause) const;

 private:
  static LIBSSH2_USERAUTH_PUBLICKEY_SIGN_FUNC(sign_request);
  int offer(LIBSSH2_SESSION* session, const Identity& identity);
  LinkEnd rejected(std::string_view methods) const;

  RemoteCommand& command_;
  const Route& route_;
  LoginState& shared_;
  std::vector<const Identity*> identities_;
  std::size_t next_ = 0;
  std::future<std::optional<std::string>> signature_;
  std::string_view obstacle_;  // why a key that failed here may work through the system's ssh
  bool succeeded_ = false;
};

}  // namespace confc::remote
