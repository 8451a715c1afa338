#include "compiler/source/unicode.h"

#include <array>
#include <bit>

namespace confc {

Character first_character(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  const Character single{lead, 1};
  if (size < 2 || size > 4 || size > bytes.size()) return single;
  char32_t code = lead & (0x7FU >> size);
  for (const char c : bytes.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte & 0xC0U) != 0x80) return single;
    code = code << 6U | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> smallest{0x80, 0x800, 0x10000};
  if (code < smallest[size - 2] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return single;
  return {code, size};
}

std::size_t count_characters(std::string_view bytes) {
  std::size_t count = 0;
  for (; !bytes.empty(); ++count)
    bytes.remove_prefix(static_cast<unsigned char>(bytes.front()) < 0x80 ? 1 : first_character(bytes).size);
  return count;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> tail | code >> (6 * tail));
  while (tail-- > 0) text += static_cast<char>(0x80U | (code >> (6 * tail) & 0x3FU));
}

}  // namespace confc
