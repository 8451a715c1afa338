#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/source.h"

// The syntax tree of one file. It is lossless: the spans of its lines tile the file.
namespace confc::syntax {

// `Key=Value`, or with `op` '+', `Key+=Value`. The text is as Slurm sees it, without quotes or escapes.
struct Pair {
  std::string key;
  std::string value;
  char op = '=';
  Span key_span;
  Span value_span;  // with its quotes
};

// Text at which Slurm's parser gives up.
struct Stray {
  std::string text;
  Span span;
};

// A logical line: physical lines joined by trailing backslashes.
struct Line {
  Span span;                 // with comments and the final newline
  bool omits_pairs = false;  // to save memory; line_in_full() gives them
  std::vector<Pair> pairs;
  std::string include;  // the path of an Include line
  Span include_span;
  std::vector<Stray> strays;
  std::vector<Span> comments;  // from each # to the end of its physical line
};

struct Document {
  Span mark;  // a byte-order mark, which Slurm refuses; empty when there is none
  std::vector<Line> lines;
};

// Never fails: a mistake becomes a Stray, and reading goes on.
// The lines that `is_bulk` accepts omit their pairs, unless they hold a stray or anything but ASCII.
Document parse(std::string_view bytes, FileId file = 0, bool (*is_bulk)(const Line&) = nullptr);

// Reads a line that omits its pairs again.
Line line_in_full(std::string_view bytes, const Line& line);

// A value as it must be written for Slurm to read it back, quoted and escaped as needed.
// Empty when no spelling can hold it (a newline, a NUL, or a quote beside a space).
std::string spell_value(std::string_view value);

}  // namespace confc::syntax
