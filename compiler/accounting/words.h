#pragma once

#include <string>
#include <string_view>

#include "compiler/syntax/entries.h"

namespace confc::accounting {

// A piece of a word as a shell passes it on: without its quotes and the backslashes that protect something.
std::string text_of_piece(std::string_view line, const syntax::WordPiece& piece);

// `Key=value`, `Key+=value` or `Key-=value`. A word without `=` is all key, and its `op` is 0.
struct KeyedWord {
  std::string_view key;
  char op = 0;
  std::string_view value;
};

KeyedWord split_keyed(std::string_view word);

}  // namespace confc::accounting
