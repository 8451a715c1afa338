#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace confc {

struct Character {
  char32_t code = 0;
  std::size_t size = 1;  // in bytes
};

// The character that begins a non-empty text. A byte that is not UTF-8 is read as Latin-1.
Character first_character(std::string_view bytes);
std::size_t count_characters(std::string_view bytes);
void append_utf8(std::string& text, char32_t code);

}  // namespace confc
