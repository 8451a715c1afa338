#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// How SSH writes keys and messages (RFC 4251, section 5).
namespace confc::remote {

// Reads fields in turn. Past the end they are empty or 0, and ok() is false from then on.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::size_t count);
  std::uint32_t number();
  std::string_view string() { return bytes(number()); }
  bool ok() const { return ok_; }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

std::string number_field(std::uint32_t value);
std::string string_field(std::string_view bytes);

// The type that a public key names in its first field, such as "ssh-ed25519".
std::string_view key_type(std::string_view key);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

}  // namespace confc::remote
