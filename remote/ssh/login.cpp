#include "remote/ssh/login.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "remote/ssh/encoding.h"
#include "remote/ssh/pattern.h"

namespace confc::remote {

KeyLogin::KeyLogin(RemoteCommand& command, const Route& route, LoginState& shared)
    : command_(command), route_(route), shared_(shared) {
  for (const Identity& identity : route.identities) {
    const bool worked = std::hash<std::string>()(identity.public_key) == shared.last_accepted;
    identities_.insert(worked ? identities_.begin() : identities_.end(), &identity);
  }
}

// libssh2 calls this again, with the same data, for as long as it answers LIBSSH2_ERROR_EAGAIN.
int KeyLogin::sign_request(LIBSSH2_SESSION*, unsigned char** sig, size_t* sig_len, const unsigned char* data,
                           size_t data_len, void** abstract) {
  KeyLogin& login = *static_cast<KeyLogin*>(*abstract);
  const Identity& identity = *login.identities_[login.next_];
  const std::string request(data, data + data_len);
  if (!identity.sign && !login.signature_.valid()) {
    login.signature_ =
        login.shared_.signer.run([agent = login.route_.agent, key = identity.public_key,
                                  request] { return agent->sign(key, request); },
                                 [&loop = login.command_.loop, id = login.command_.id] { loop.wake(id); });
  }
  if (!identity.sign && !is_ready(login.signature_)) return LIBSSH2_ERROR_EAGAIN;
  const std::optional<std::string> signature =
      identity.sign ? identity.sign(request) : login.signature_.get();
  if (!signature) {
    // An agent signs with a key that is bound to certain hosts only for ssh itself.
    login.obstacle_ =
        identity.sign ? "OpenSSL could not sign with the key" : "the agent declined to sign for libssh2";
    return LIBSSH2_ERROR_AGENT_PROTOCOL;
  }
  *sig = static_cast<unsigned char*>(std::malloc(signature->size()));  // libssh2 frees it
  if (*sig == nullptr) return LIBSSH2_ERROR_ALLOC;
  *sig_len = signature->copy(reinterpret_cast<char*>(*sig), signature->size());
  return 0;
}

int KeyLogin::offer(LIBSSH2_SESSION* session, const Identity& identity) {
  const std::string& key = identity.public_key;
  if (identity.sign || identity.private_key.empty()) {
    void* self = this;
    return libssh2_userauth_publickey(session, route_.user.c_str(),
                                      reinterpret_cast<const unsigned char*>(key.data()), key.size(),
                                      sign_request, &self);
  }
  const std::string line = fmt::format("{} {}", key_type(key), to_base64(key));
  return libssh2_userauth_publickey_frommemory(session, route_.user.data(), route_.user.size(), line.data(),
                                               line.size(), identity.private_key.c_str(),
                                               identity.private_key.size(), "");
}

std::optional<LinkEnd> KeyLogin::advance(LIBSSH2_SESSION* session) {
  for (; next_ < identities_.size(); ++next_) {
    const int code = offer(session, *identities_[next_]);
    if (code == LIBSSH2_ERROR_EAGAIN) return std::nullopt;
    // 1.11 says so when the server takes no RSA signature, and then offers the agent's next keys as RSA too.
    if (code == LIBSSH2_ERROR_METHOD_NONE)
      obstacle_ = "libssh2 cannot go on after a type of key that the server lacks";
    if (code == 0) {
      shared_.last_accepted = std::hash<std::string>()(identities_[next_]->public_key);
      succeeded_ = true;
      return std::nullopt;
    }
  }
  // Asking which methods there are costs a round trip, so it comes last. It is itself a login without a key.
  const char* methods =
      libssh2_userauth_list(session, route_.user.data(), static_cast<unsigned>(route_.user.size()));
  succeeded_ = libssh2_userauth_authenticated(session) != 0;
  if (succeeded_ || (methods == nullptr && libssh2_session_last_errno(session) == LIBSSH2_ERROR_EAGAIN)) {
    return std::nullopt;
  }
  return rejected(methods == nullptr ? "" : methods);
}

LinkEnd KeyLogin::interrupted(const std::string& cause) const {
  return next_ == 0 ? LinkEnd{LinkEnd::Kind::turned_away, cause + " during the login"} : rejected("");
}

LinkEnd KeyLogin::rejected(std::string_view methods) const {
  if (!route_.other_keys.empty()) return {LinkEnd::Kind::unsupported, route_.other_keys};
  if (!obstacle_.empty()) return {LinkEnd::Kind::unsupported, std::string(obstacle_)};
  for (const std::string_view method : split(methods)) {
    if (matches_pattern_list(route_.other_methods, method)) {
      return {LinkEnd::Kind::unsupported, fmt::format("libssh2 cannot log in by the method {}", method)};
    }
  }
  return {LinkEnd::Kind::refused, describe_rejected_login(route_)};
}

}  // namespace confc::remote
