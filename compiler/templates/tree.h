#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/templates/tags.h"

// What a template prints, with its conditions nested and the white space around its tags trimmed.
namespace confc::templates {

inline constexpr std::size_t max_depth = 64;
// Longer text is several nodes, so that a count of nodes is a measure of length.
inline constexpr std::uint32_t max_text_bytes = 200;

// What may come first in some output, or last.
struct Edge {
  static constexpr unsigned space = 1, comma = 2, newline = 4, other = 8, nothing = 16;  // a bit each

  unsigned very_first = nothing;
  unsigned past_spaces = nothing;

  bool may_be_text() const { return (past_spaces & (comma | other)) != 0; }
  // This, and where it may be empty what lies further in.
  Edge then(const Edge& inner) const;
};

struct Arm;

struct TreeNode {
  enum class Kind { text, newline, value, choice };
  Kind kind = Kind::text;
  Span span;
  Edge front;
  Edge back;
  // A value that may well be whole lines, a choice that holds a newline, or a newline that Ansible drops
  // although a new setting follows.
  bool spans_lines = false;
  std::vector<Arm> arms;
  bool takes_an_arm = false;   // it has an `else`
  bool tests_release = false;  // a condition asks for the version of Slurm
};

// An alternative of a condition, or the body of a loop.
struct Arm {
  Span span;
  std::vector<TreeNode> nodes;
};

OrMistake<std::vector<TreeNode>> parse(std::string_view text, Language language);

}  // namespace confc::templates
