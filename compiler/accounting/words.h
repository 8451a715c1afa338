#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/syntax/entries.h"

namespace confc::accounting {

// A piece of a word as a shell passes it on: without its quotes and the backslashes that protect something.
std::string text_of_piece(std::string_view line, const syntax::WordPiece& piece);

// For text outside quotes: names a non-breaking space or an opening curly quote, which would pass for part of
// a name. Empty when it has none.
std::string_view pasted_character_in(std::string_view text);

// The offset of a carriage return that ends a line by itself. A comment would swallow every line after it.
std::optional<std::uint32_t> lone_carriage_return(std::string_view text);
inline constexpr std::string_view lone_return_cause = "a line ends in a carriage return alone";
inline constexpr std::string_view lone_return_remedy = "Save the file with LF or CRLF line ends.";

// `Key=value`, `Key+=value` or `Key-=value`. A word without `=` is all key, and its `op` is 0.
struct KeyedWord {
  std::string_view key;
  char op = 0;
  std::string_view value;
};

KeyedWord split_keyed(std::string_view word);

}  // namespace confc::accounting
