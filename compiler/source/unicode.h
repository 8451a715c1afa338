#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace confc {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Character {
  char32_t code = 0;
  std::size_t size = 1;  // in bytes
};

// The character that begins a non-empty text. A byte that is not UTF-8 is read as Latin-1.
Character first_character(std::string_view bytes);
std::size_t count_characters(std::string_view bytes);
void append_utf8(std::string& text, char32_t code);

// The text as UTF-8 when the bytes are UTF-16, with or without a byte-order mark.
std::optional<std::string> from_utf16(std::string_view bytes);

// For files that only confc reads: UTF-16 becomes UTF-8, and a byte-order mark is dropped.
std::string plain_text(std::string bytes);

}  // namespace confc
