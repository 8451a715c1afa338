#include "remote/ssh/agent.h"

#include <cstdint>

#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>

#include "remote/ssh/encoding.h"

namespace confc::remote {
namespace {

// Message numbers and flags of the SSH agent protocol.
constexpr char request_identities = 11;
constexpr char identities_answer = 12;
constexpr char sign_request = 13;
constexpr char sign_response = 14;
constexpr std::uint32_t rsa_sha2_256_flag = 2;
constexpr std::uint32_t rsa_sha2_512_flag = 4;
constexpr std::size_t max_agent_message = 256 << 10;

// The algorithm that a login request promises (RFC 4252, section 7).
std::string_view promised_algorithm(std::string_view request) {
  FieldReader reader(request);
  reader.string();  // session
  reader.bytes(1);  // message number
  reader.string();  // user
  reader.string();  // service
  reader.string();  // method
  reader.bytes(1);  // "a signature follows"
  return reader.string();
}

bool receive_exactly(const Descriptor& socket, std::string& bytes, std::size_t size) {
  bytes.resize(size);
  return recv(socket.number(), bytes.data(), size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

}  // namespace

Agent::Agent(const std::string& socket_path, std::chrono::seconds patience) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (socket_path.empty() || socket_path.size() >= sizeof address.sun_path) return;
  socket_path.copy(address.sun_path, socket_path.size());
  socket_ = Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval limit{.tv_sec = patience.count()};
  setsockopt(socket_.number(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(socket_.number(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  if (connect(socket_.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return;

  const std::string answer = ask({&request_identities, 1});
  if (!answer.starts_with(identities_answer)) return;
  FieldReader reader(std::string_view(answer).substr(1));
  for (std::uint32_t count = reader.number(); count > 0 && reader.ok(); --count) {
    const std::string_view key = reader.string();
    reader.string();  // comment
    if (reader.ok()) public_keys_.emplace_back(key);
  }
}

std::optional<std::string> Agent::sign(std::string_view public_key, std::string_view request) {
  const std::string_view algorithm = promised_algorithm(request);
  const std::uint32_t flags = algorithm == "rsa-sha2-512"   ? rsa_sha2_512_flag
                              : algorithm == "rsa-sha2-256" ? rsa_sha2_256_flag
                                                            : 0;
  const std::string answer =
      ask(sign_request + string_field(public_key) + string_field(request) + number_field(flags));
  if (!answer.starts_with(sign_response)) return std::nullopt;
  FieldReader signature(FieldReader(std::string_view(answer).substr(1)).string());
  const bool as_promised = signature.string() == algorithm;
  const std::string_view bytes = signature.string();
  if (!as_promised || bytes.empty()) return std::nullopt;
  return std::string(bytes);
}

std::string Agent::ask(std::string_view message) {
  const std::lock_guard lock(mutex_);
  const std::string packet = string_field(message);
  std::string answer;
  if (send(socket_.number(), packet.data(), packet.size(), MSG_NOSIGNAL) ==
          static_cast<ssize_t>(packet.size()) &&
      receive_exactly(socket_, answer, 4)) {
    const std::size_t size = FieldReader(answer).number();
    if (size > 0 && size <= max_agent_message && receive_exactly(socket_, answer, size)) return answer;
  }
  // A late answer would be taken for the next one.
  socket_ = {};
  return {};
}

}  // namespace confc::remote
