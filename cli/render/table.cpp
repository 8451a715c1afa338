#include "cli/render/table.h"

#include <algorithm>
#include <ostream>

#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc::cli {

namespace {

bool is_plain(const std::string& cell) {
  return std::ranges::all_of(cell, [](char c) { return c >= ' ' && c <= '~'; });
}

}  // namespace

void print_table(std::ostream& out, const std::vector<std::vector<std::string>>& rows) {
  constexpr std::size_t piece = 65536;
  std::vector<std::size_t> widths;
  bool is_all_plain = true;  // as most tables are, and then bytes are characters
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      is_all_plain = is_all_plain && is_plain(row[i]);
      widths[i] = std::max(widths[i], is_all_plain ? row[i].size() : count_characters(printable(row[i])));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::size_t column = text.size();  // where the next cell begins
    for (std::size_t i = 0; i < row.size(); ++i) {
      text.resize(column, ' ');
      if (is_all_plain) {
        text += row[i];
      } else {
        const std::string shown = printable(row[i]);
        text += shown;
        column += shown.size() - count_characters(shown);
      }
      column += widths[i] + 2;
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
    if (text.size() < piece) continue;
    out << text;
    text.clear();
  }
  out << text;
}

}  // namespace confc::cli
