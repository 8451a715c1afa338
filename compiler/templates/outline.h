#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/templates/tree.h"

// Every line that a template may print, each with the branch that prints it.
namespace confc::templates {

using BranchId = std::uint32_t;
using LineId = std::uint32_t;

// A stretch of a line.
struct Piece {
  enum class Kind {
    literal,
    unknown,  // a stand-in for an expression, or for a condition within the line
    added,    // the space or comma that sets such a condition apart
  };
  Kind kind = Kind::literal;
  std::uint32_t offset = 0;  // in the line
  Span source;
};

struct TemplateLine {
  std::string text;  // without its newline
  std::vector<Piece> pieces;
  BranchId branch = 0;
  bool hides_lines = false;     // an unknown in it may be any lines at all
  bool hides_settings = false;  // an unknown in it may be further settings of its node or partition
};

// A condition within a line leaves the line an unknown there. Each of its arms is then a branch with a line
// of its own, in which only that condition is settled. So there is a line for each arm, and none for each
// combination of arms.
struct Branch {
  BranchId parent = 0;
  BranchId first_rival = 0;  // the same for the arms of one condition, which exclude each other
  Span span;
  std::optional<LineId> replaces;
  bool tests_release = false;
  std::vector<LineId> lines;
};

struct TemplateOutline {
  std::vector<Branch> branches;     // the first is the whole template, and each comes after its parent
  std::vector<TemplateLine> lines;  // in the order of printing
  std::vector<Span> joins;          // the newlines that Ansible drops between two settings
};

TemplateOutline outline_of(std::string_view text, const std::vector<TreeNode>& nodes);

// A stand-in is a word that no configuration holds, and that is no value of any key.
inline constexpr std::string_view stand_in_mark = "qzq";
std::string stand_in(std::uint32_t number);
bool has_stand_in(std::string_view text);
// For messages, in which each becomes an ellipsis.
std::string without_stand_ins(std::string text);

}  // namespace confc::templates
