#include "remote/ssh/library_link.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <limits>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <libssh2.h>

#include "compiler/source/text.h"

namespace confc::remote {
namespace {

// The most that libssh2 holds of one host's output.
constexpr unsigned channel_window_bytes = 1 << 20;

// The signals of RFC 4254, section 6.10. Any other gives 255, as it does with ssh.
int status_after_signal(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, int>, 13> signals{{{"ABRT", SIGABRT},
                                                                             {"ALRM", SIGALRM},
                                                                             {"FPE", SIGFPE},
                                                                             {"HUP", SIGHUP},
                                                                             {"ILL", SIGILL},
                                                                             {"INT", SIGINT},
                                                                             {"KILL", SIGKILL},
                                                                             {"PIPE", SIGPIPE},
                                                                             {"QUIT", SIGQUIT},
                                                                             {"SEGV", SIGSEGV},
                                                                             {"TERM", SIGTERM},
                                                                             {"USR1", SIGUSR1},
                                                                             {"USR2", SIGUSR2}}};
  for (const auto& [known, number] : signals) {
    if (known == name) return 128 + number;
  }
  return 255;
}

// libssh2 1.10 drops the names that it lacks by a memcpy between overlapping bytes, so it is given none.
bool prefer_methods(LIBSSH2_SESSION* session, int method, std::string_view names) {
  const char** known = nullptr;
  const int count = libssh2_session_supported_algs(session, method, &known);
  if (count <= 0) return false;
  std::vector<std::string> kept;
  for (const std::string_view name : split(names)) {
    if (std::count(known, known + count, name) > 0) kept.emplace_back(name);
  }
  libssh2_free(session, static_cast<void*>(known));
  return !kept.empty() && libssh2_session_method_pref(session, method, join(kept, ",").c_str()) == 0;
}

class LibraryLink final : public Link {
 public:
  LibraryLink(RemoteCommand& command, const Route& route, std::vector<SocketAddress> addresses,
              std::chrono::seconds timeout, LoginState& logins)
      : command_(command),
        route_(route),
        wire_(command, std::move(addresses), timeout),
        login_(command, route, logins) {}
  LibraryLink(const LibraryLink&) = delete;
  LibraryLink& operator=(const LibraryLink&) = delete;

  ~LibraryLink() override {
    if (session_ == nullptr) return;
    if (stage_ != Stage::handshake) libssh2_session_disconnect(session_, "");
    wire_.flush();
    // Otherwise libssh2 would wait for the server to close the channel, and free nothing.
    abandoned_ = true;
    libssh2_session_free(session_);
  }

  std::optional<LinkEnd> advance() override {
    if (!wire_.connected()) {
      if (auto end = wire_.connect(); end || !wire_.connected()) return end;
      if (auto end = create_session()) return end;
    }
    wire_.receive();
    do {
      moved_ = false;
      if (auto end = step()) return end;
      const bool was_full = wire_.is_full();
      wire_.flush();
      moved_ = moved_ || (was_full && !wire_.is_full());
    } while (moved_);
    if (!wire_.broken().empty()) return interrupted(wire_.broken());
    return std::nullopt;
  }

 private:
  enum class Stage { handshake, login, channel, exec, running };

  static ssize_t send_to_wire(libssh2_socket_t, const void* buffer, size_t length, int, void** abstract) {
    auto& link = *static_cast<LibraryLink*>(*abstract);
    if (link.abandoned_) return -EPIPE;
    link.wire_.put({static_cast<const char*>(buffer), length});
    return static_cast<ssize_t>(length);
  }

  static ssize_t receive_from_wire(libssh2_socket_t, void* buffer, size_t length, int, void** abstract) {
    auto& link = *static_cast<LibraryLink*>(*abstract);
    if (link.abandoned_) return -EPIPE;
    if (!link.wire_.has_input()) return -EAGAIN;
    link.moved_ = true;
    return static_cast<ssize_t>(link.wire_.take(static_cast<char*>(buffer), length));
  }

  std::optional<LinkEnd> create_session() {
    session_ = libssh2_session_init_ex(nullptr, nullptr, nullptr, this);
    if (session_ == nullptr) return LinkEnd{LinkEnd::Kind::unreachable, "out of memory"};
    libssh2_session_set_blocking(session_, 0);
#if LIBSSH2_VERSION_NUM >= 0x010b00
    // Even without blocking it gives up on a reply after a minute, and calls that a rejected key.
    libssh2_session_set_read_timeout(session_, std::numeric_limits<int>::max());
#endif
#if LIBSSH2_VERSION_NUM >= 0x010b01
    libssh2_session_callback_set2(session_, LIBSSH2_CALLBACK_SEND,
                                  reinterpret_cast<libssh2_cb_generic*>(send_to_wire));
    libssh2_session_callback_set2(session_, LIBSSH2_CALLBACK_RECV,
                                  reinterpret_cast<libssh2_cb_generic*>(receive_from_wire));
#else
    libssh2_session_callback_set(session_, LIBSSH2_CALLBACK_SEND, reinterpret_cast<void*>(send_to_wire));
    libssh2_session_callback_set(session_, LIBSSH2_CALLBACK_RECV, reinterpret_cast<void*>(receive_from_wire));
#endif
    const Algorithms& offer = route_.algorithms;
    // The two extensions pose as key exchanges, and some releases send only those that are asked for.
    const std::string key_exchange = offer.key_exchange + ",ext-info-c,kex-strict-c-v00@openssh.com";
    const std::array<std::pair<int, const std::string*>, 6> methods{
        {{LIBSSH2_METHOD_KEX, &key_exchange},
         {LIBSSH2_METHOD_HOSTKEY, &offer.host_key},
         {LIBSSH2_METHOD_CRYPT_CS, &offer.cipher},
         {LIBSSH2_METHOD_CRYPT_SC, &offer.cipher},
         {LIBSSH2_METHOD_MAC_CS, &offer.mac},
         {LIBSSH2_METHOD_MAC_SC, &offer.mac}}};
    for (const auto& [method, names] : methods) {
      if (!prefer_methods(session_, method, *names)) {
        return LinkEnd{LinkEnd::Kind::unsupported,
                       "libssh2 has none of the algorithms that ssh_config asks for"};
      }
    }
    return std::nullopt;
  }

  std::optional<LinkEnd> step() {
    switch (stage_) {
      case Stage::handshake:
        return shake_hands();
      case Stage::login:
        if (auto end = login_.advance(session_)) return end;
        if (login_.succeeded()) enter(Stage::channel);
        return std::nullopt;
      case Stage::channel:
        return open_channel();
      case Stage::exec:
        return start_command();
      case Stage::running:
        break;
    }
    if (auto end = read_output()) return end;
    return write_input();
  }

  void enter(Stage stage) {
    stage_ = stage;
    moved_ = true;
  }

  std::string last_error() const {
    char* message = nullptr;
    libssh2_session_last_error(session_, &message, nullptr, 0);
    return printable(message == nullptr ? "" : message);
  }

  LinkEnd interrupted(const std::string& cause) const {
    if (stage_ == Stage::handshake) return {LinkEnd::Kind::turned_away, cause + " during the SSH handshake"};
    if (stage_ == Stage::login) return login_.interrupted(cause);
    return {stage_ == Stage::running ? LinkEnd::Kind::lost : LinkEnd::Kind::unreachable, cause};
  }

  // For the result of a call that did not succeed.
  std::optional<LinkEnd> unless_waiting(ssize_t code) const {
    if (code == LIBSSH2_ERROR_EAGAIN) return std::nullopt;
    if (code == LIBSSH2_ERROR_SOCKET_DISCONNECT) return interrupted("the host closed the connection");
    if (stage_ == Stage::handshake) {
      return LinkEnd{LinkEnd::Kind::unsupported,
                     code == LIBSSH2_ERROR_KEX_FAILURE
                         ? fmt::format("libssh2 {} shares no algorithm with the server", libssh2_version(0))
                         : "libssh2 could not finish the handshake: " + last_error()};
    }
    if (stage_ == Stage::running) return interrupted("the connection broke: " + last_error());
    return LinkEnd{LinkEnd::Kind::refused, "the server would not run a command: " + last_error()};
  }

  std::optional<LinkEnd> shake_hands() {
    if (const int code = libssh2_session_handshake(session_, wire_.descriptor())) return unless_waiting(code);
    enter(Stage::login);
    std::size_t size = 0;
    int type = 0;
    const char* bytes = libssh2_session_hostkey(session_, &size, &type);
    if (bytes == nullptr) return LinkEnd{LinkEnd::Kind::refused, "the server showed no host key"};
    const std::string_view key(bytes, size);

    using Verdict = KnownHosts::Verdict;
    const KnownHosts& known = *route_.known_hosts;
    const bool revoked =
        std::ranges::any_of(route_.host_names, [&](const auto& name) { return known.revokes(name, key); });
    const Verdict verdict = revoked ? Verdict::revoked : known.check(route_.known_as, key);
    if (verdict == Verdict::trusted) return std::nullopt;
    if (!revoked && known.has_authority(route_.known_as)) {
      return LinkEnd{LinkEnd::Kind::unsupported, "libssh2 cannot check host certificates"};
    }
    if (verdict == Verdict::other_type) {
      return LinkEnd{LinkEnd::Kind::unsupported,
                     "libssh2 was shown a type of host key that known_hosts lacks"};
    }
    return LinkEnd{LinkEnd::Kind::refused, describe(verdict)};
  }

  std::optional<LinkEnd> open_channel() {
    constexpr std::string_view type = "session";
    channel_ = libssh2_channel_open_ex(session_, type.data(), type.size(), channel_window_bytes,
                                       LIBSSH2_CHANNEL_PACKET_DEFAULT, nullptr, 0);
    if (channel_ == nullptr) return unless_waiting(libssh2_session_last_errno(session_));
    enter(Stage::exec);
    return std::nullopt;
  }

  std::optional<LinkEnd> start_command() {
    const std::string& text = *command_.text;
    const int code =
        libssh2_channel_process_startup(channel_, "exec", 4, text.data(), static_cast<unsigned>(text.size()));
    if (code != 0) return unless_waiting(code);
    command_.report(TransportEvent::Kind::started);
    enter(Stage::running);
    return std::nullopt;
  }

  std::optional<LinkEnd> read_output() {
    std::array<char, 32 << 10> buffer;
    for (const int stream : {0, SSH_EXTENDED_DATA_STDERR}) {
      const ssize_t count = libssh2_channel_read_ex(channel_, stream, buffer.data(), buffer.size());
      if (count < 0 && count != LIBSSH2_ERROR_EAGAIN) return unless_waiting(count);
      if (count <= 0) continue;
      command_.report(stream == 0 ? TransportEvent::Kind::output : TransportEvent::Kind::error_output,
                      std::string(buffer.data(), static_cast<std::size_t>(count)));
      moved_ = true;
    }
    // The exit status may follow the end of the output; it is sure to be there once the channel is closed.
    if (moved_ || libssh2_channel_eof(channel_) != 1) return std::nullopt;
    if (const int code = libssh2_channel_wait_closed(channel_)) return unless_waiting(code);
    char* signal = nullptr;
    libssh2_channel_get_exit_signal(channel_, &signal, nullptr, nullptr, nullptr, nullptr, nullptr);
    const int status =
        signal == nullptr ? libssh2_channel_get_exit_status(channel_) : status_after_signal(signal);
    if (signal != nullptr) libssh2_free(session_, signal);
    return LinkEnd{.kind = LinkEnd::Kind::exited, .status = status};
  }

  std::optional<LinkEnd> write_input() {
    InputQueue& input = command_.input;
    while (!input.front().empty() && !wire_.is_full()) {
      const ssize_t count = libssh2_channel_write(channel_, input.front().data(), input.front().size());
      if (count == 0) return std::nullopt;
      if (count < 0) return unless_waiting(count);
      input.consume(static_cast<std::size_t>(count));
    }
    if (input.at_end() && !sent_end_) {
      if (const int code = libssh2_channel_send_eof(channel_)) return unless_waiting(code);
      sent_end_ = true;
    }
    return std::nullopt;
  }

  RemoteCommand& command_;
  const Route& route_;
  Wire wire_;
  KeyLogin login_;
  LIBSSH2_SESSION* session_ = nullptr;
  LIBSSH2_CHANNEL* channel_ = nullptr;
  Stage stage_ = Stage::handshake;
  // Any libssh2 call may take in what another was waiting for, so the calls repeat until nothing moves.
  bool moved_ = false;
  bool sent_end_ = false;
  bool abandoned_ = false;
};

}  // namespace

std::unique_ptr<Link> make_library_link(RemoteCommand& command, const Route& route,
                                        std::vector<SocketAddress> addresses, std::chrono::seconds timeout,
                                        LoginState& logins) {
  return std::make_unique<LibraryLink>(command, route, std::move(addresses), timeout, logins);
}

}  // namespace confc::remote
