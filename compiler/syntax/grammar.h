#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// What the ANTLR grammars make of a text, as plain offsets. Only grammar.cpp sees ANTLR's headers.
namespace confc::syntax {

// The bytes [begin, end) of the text that was parsed.
struct Slice {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};

struct LineItem {
  enum class Kind { include, pair, quoted_pair, stray };
  Kind kind = Kind::stray;
  Slice first;   // the keyword, key or stray word
  Slice assign;  // of a pair
  Slice last;    // the path or value
};

std::vector<LineItem> parse_line_items(std::string_view logical_line);

struct HostRange {
  Slice low;
  Slice high;
};

// Literal text, then the ranges of one bracket when there is one.
struct HostPart {
  Slice text;
  std::vector<HostRange> ranges;
};

struct HostPatterns {
  std::vector<std::vector<HostPart>> patterns;
  std::optional<std::size_t> fault;  // the offset at which the list stops making sense
};

HostPatterns parse_host_patterns(std::string_view list);

}  // namespace confc::syntax
