#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/syntax/grammar.h"

// What the grammars make of a logical line of accounts.cfg, of reservations.cfg or of a script.
namespace confc::syntax {

// What stands between two colons: `Key=value`, or a name alone.
struct EntryField {
  Slice key;
  Slice assign;  // empty for a name alone
  Slice value;   // with its quotes
};

struct EntryLine {
  Slice title;  // empty for a line that is blank or a comment
  std::vector<EntryField> fields;
  std::optional<std::uint32_t> fault;  // the offset at which the line stops making sense
};

EntryLine parse_entry_line(std::string_view logical_line);

struct WordPiece {
  enum class Kind : std::uint8_t { bare, single_quoted, double_quoted, shell_operator, unclosed_quote };
  Kind kind = Kind::bare;
  bool begins_word = false;
  Slice text;  // with its quotes
};

std::vector<WordPiece> parse_command_line(std::string_view logical_line);

// The logical line that begins at `begin`, with its newline: a backslash at the end joins the next line to
// it, unless it stands in a comment.
std::string_view logical_line_at(std::string_view text, std::size_t begin);

}  // namespace confc::syntax
