#include "cli/render/markdown.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace confc::cli {
namespace {

// A fence of backticks that the text cannot close.
std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  std::string fence(shortest, '`');
  return fence;
}

}  // namespace

std::string code_cell(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    // A backslash just before the bar would undo its escape.
    if (c == '|') escaped += escaped.ends_with('\\') ? " \\" : "\\";
    escaped += c;
  }
  const std::string fence = fence_for(escaped, 1);
  const char* pad = fence.size() > 1 ? " " : "";
  return fence + pad + escaped + pad + fence;
}

std::string code_block(std::string_view text, std::string_view language) {
  const std::string fence = fence_for(text, 3);
  std::string block = fence + std::string(language) + "\n";
  for (const std::string_view line : split_fields(text.substr(0, text.find_last_not_of('\n') + 1), '\n'))
    block += printable(line) + "\n";
  return block + fence + "\n";
}

}  // namespace confc::cli
