#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/edit.h"
#include "compiler/templates/template.h"

namespace confc::templates {

// Which lines are printed along with those of a branch.
enum class RenderExtent {
  alone,
  certain,   // those that are there whenever it is taken
  possible,  // all but those of its rivals
};

// A text that lint can read, and the way back from it to the template.
class Rendering {
 public:
  Rendering(const Template& from, BranchId branch, RenderExtent extent);

  const Template& from() const { return from_; }
  const std::string& text() const { return text_; }
  // Whether the file may have lines that the text does not show.
  bool hides_lines() const { return hides_lines_; }
  // Whether it is all that the template prints, with nothing unknown.
  bool is_exact() const { return is_exact_; }

  // Null for the start of the file, where lint reports what the file lacks.
  const TemplateLine* line_at(std::uint32_t offset) const;
  bool is_certain(std::uint32_t offset) const;
  bool touches_unknown(Span span) const;

  Span span_at(const Location& location) const;
  Span source_of(Span span) const;
  // Empty when no edit of the template has that effect, and that alone.
  std::optional<Edit> source_of(Edit edit) const;

 private:
  struct Printed {
    std::uint32_t offset = 0;
    LineId id = 0;
    bool is_certain = true;
  };

  void print(LineId id, bool is_certain);
  const Printed* printed_at(std::uint32_t offset) const;

  const Template& from_;
  std::string text_;
  std::vector<Printed> printed_;
  std::vector<std::uint32_t> line_starts_;
  bool hides_lines_ = false;
  bool is_exact_ = true;
};

}  // namespace confc::templates
