#pragma once

#include <string>
#include <string_view>

#include "remote/ssh/encoding.h"

// Keys with the right layout and no cryptographic worth.
namespace confc::remote {

inline std::string fake_key(char filler, std::string_view type = "ssh-ed25519") {
  return string_field(type) + string_field(std::string(32, filler));
}

// "ssh-ed25519 AAAA..."
inline std::string key_words(const std::string& key) {
  return std::string(key_type(key)) + " " + to_base64(key);
}

inline std::string fake_key_file(const std::string& key, std::string_view cipher = "none") {
  const std::string bytes = std::string("openssh-key-v1") + '\0' + string_field(cipher) +
                            string_field("none") + string_field("") + number_field(1) + string_field(key) +
                            string_field("secret");
  return "-----BEGIN A KEY-----\n" + to_base64(bytes).insert(70, "\n") + "\n-----END A KEY-----\n";
}

}  // namespace confc::remote
