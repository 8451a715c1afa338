#include "compiler/syntax/entries.h"

#include <algorithm>

namespace confc::syntax {
namespace {

bool joins_next_line(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t\r\n") + 1);
  if (!line.ends_with('\\')) return false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\') {
      if (++at == line.size()) return true;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '#') {
      return false;
    }
  }
  return false;
}

}  // namespace

std::string_view logical_line_at(std::string_view text, std::size_t begin) {
  std::size_t end = begin;
  for (bool goes_on = true; goes_on && end < text.size();) {
    const std::size_t start = end;
    end = std::min(text.find('\n', start), text.size() - 1) + 1;
    goes_on = joins_next_line(text.substr(start, end - start));
  }
  return text.substr(begin, end - begin);
}

}  // namespace confc::syntax
