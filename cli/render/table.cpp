#include "cli/render/table.h"

#include <algorithm>
#include <ostream>

#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc::cli {

namespace {

struct ShownCell {
  std::string_view text;
  std::size_t width = 0;
};

// Most cells are plain ASCII, and need no copy.
ShownCell shown_cell(const std::string& cell, std::string& escaped) {
  if (std::ranges::all_of(cell, [](char c) { return c >= ' ' && c <= '~'; })) return {cell, cell.size()};
  escaped = printable(cell);
  return {escaped, count_characters(escaped)};
}

}  // namespace

void print_table(std::ostream& out, const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  std::string escaped;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], shown_cell(row[i], escaped).width);
    }
  }
  std::string line;
  for (const auto& row : rows) {
    line.clear();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const ShownCell cell = shown_cell(row[i], escaped);
      line += cell.text;
      if (i + 1 < row.size()) line.append(widths[i] + 2 - cell.width, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << (line += '\n');
  }
}

}  // namespace confc::cli
