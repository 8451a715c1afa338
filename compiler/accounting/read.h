#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/accounting/model.h"
#include "compiler/source/source.h"

namespace confc::accounting {

// Part of a file that could not be taken. It is left out of the model, and lint reports it as an error.
struct InputMistake {
  enum class Kind { syntax, unknown_key, bad_value, duplicate, misplaced };
  Kind kind = Kind::syntax;
  Span span;  // its `file` has no meaning
  std::string message;
  std::string remedy;
};

struct AccountsFile {
  SourceFile source;
  Accounting accounting;
  std::vector<InputMistake> mistakes;
};

struct ReservationsFile {
  SourceFile source;
  Reservations reservations;
  std::vector<InputMistake> mistakes;
};

// Neither fails, and neither knows the release: lint says which fields a release lacks.
AccountsFile read_accounts(SourceFile source);
ReservationsFile read_reservations(SourceFile source);

// From the words of `scontrol create reservation`. The error has only a cause and a remedy.
Result<Reservation> read_reservation(std::span<const std::string> arguments);

// Whether the first line that is no comment is one of a dump's, whatever the file is called.
bool looks_like_accounts(std::string_view text);

// The logical line that begins there, without its newline.
Span span_of_line(const SourceFile& source, DeclaredLine line);

// For a command that cannot go on with part of a file: fails with each mistake, by file and line.
Result<void> require_no_mistakes(const SourceFile& source, const std::vector<InputMistake>& mistakes);

}  // namespace confc::accounting
