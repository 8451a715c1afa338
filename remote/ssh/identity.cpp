#include "remote/ssh/identity.h"

#include <fmt/format.h>
#include <libssh2.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/source/text.h"
#include "remote/ssh/descriptor.h"
#include "remote/ssh/encoding.h"
#include "remote/ssh/pattern.h"

namespace confc::remote {
namespace {

// From a line such as "ssh-ed25519 AAAA... comment".
std::string parse_public_key(std::string_view text) {
  const auto words = split(text, " \t\r\n");
  std::string key = words.size() < 2 ? "" : from_base64(words[1]).value_or("");
  return !key.empty() && key_type(key) == words[0] ? key : "";
}

}  // namespace

// The layout is in OpenSSH's PROTOCOL.key. The public key stands in clear, even in a locked file.
KeyFile parse_key_file(std::string_view text) {
  using namespace std::string_view_literals;
  constexpr auto magic = "openssh-key-v1\0"sv;
  if (std::string key = parse_public_key(text); !key.empty()) {
    return {.state = KeyFile::State::locked, .identity = {.public_key = std::move(key)}};
  }
  std::string body;
  for (const std::string_view line : split(text, "\r\n")) {
    if (!line.starts_with("-----")) body += line;
  }
  const std::string bytes = from_base64(body).value_or("");
  FieldReader reader(bytes);
  const bool known = reader.bytes(magic.size()) == magic;
  const bool locked = reader.string() != "none";
  reader.string();  // how the passphrase becomes a key
  reader.string();  // and with which options
  const bool single = reader.number() == 1;
  Identity identity{.public_key = std::string(reader.string())};
  const std::string_view private_part = reader.string();
  if (!known || !single || !reader.ok()) return {.state = KeyFile::State::foreign};
  if (locked) return {.state = KeyFile::State::locked, .identity = std::move(identity)};
  identity.private_key = text;
  identity.sign = ed25519_signer(private_part, identity.public_key);
  return {.state = KeyFile::State::usable, .identity = std::move(identity)};
}

KeyFile read_key_file(const std::string& path) {
  const auto text = read_regular_file(path);
  KeyFile file = text ? parse_key_file(*text) : KeyFile{};
  struct stat status{};
  if (file.state == KeyFile::State::usable && stat(path.c_str(), &status) == 0 && status.st_uid == getuid() &&
      (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    file.state = KeyFile::State::exposed;
  }
  if (file.identity.public_key.empty()) {
    file.identity.public_key = parse_public_key(read_regular_file(path + ".pub").value_or(""));
  }
  file.has_certificate = access((path + "-cert.pub").c_str(), R_OK) == 0;
  return file;
}

bool libssh2_has_rsa_sha2() { return libssh2_version(0x010b00) != nullptr; }

std::string unsupported_key(std::string_view type) {
  if (type.find("-cert-") != std::string_view::npos) return std::string(certificate_reason);
  if (matches_pattern_list("ssh-ed25519,ecdsa-sha2-nistp???", type)) return {};
  if (type != "ssh-rsa") return fmt::format("libssh2 cannot log in with a key of type {}", printable(type));
  if (libssh2_has_rsa_sha2()) return {};
  return fmt::format("libssh2 {} cannot log in with an RSA key; an Ed25519 key is faster",
                     libssh2_version(0));
}

}  // namespace confc::remote
