#include "remote/ssh/encoding.h"

#include <openssl/evp.h>

namespace confc::remote {

std::string_view FieldReader::bytes(std::size_t count) {
  ok_ = ok_ && count <= rest_.size();
  if (!ok_) return {};
  const std::string_view field = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return field;
}

std::uint32_t FieldReader::number() {
  std::uint32_t value = 0;
  for (const char byte : bytes(4)) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

std::string number_field(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string string_field(std::string_view bytes) {
  return number_field(static_cast<std::uint32_t>(bytes.size())).append(bytes);
}

std::string_view key_type(std::string_view key) { return FieldReader(key).string(); }

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  const std::size_t padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  if (text.size() % 4 != 0 || text.find('=') < text.size() - padding) return std::nullopt;
  std::string bytes(text.size() / 4 * 3, '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  if (size != static_cast<int>(bytes.size())) return std::nullopt;
  bytes.resize(bytes.size() - padding);
  return bytes;
}

}  // namespace confc::remote
