#include "compiler/source/source.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "compiler/source/unicode.h"

namespace confc {

SourceFile::SourceFile(std::string path, std::string bytes)
    : path_(std::move(path)), bytes_(std::move(bytes)), line_starts_{0} {
  for (std::size_t at = bytes_.find('\n'); at != std::string::npos; at = bytes_.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
  }
}

int SourceFile::line_of(std::uint32_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

Location SourceFile::locate(Span span) const {
  const int line = line_of(span.begin);
  const std::size_t start = line_starts_[line - 1];
  std::string_view text = std::string_view(bytes_).substr(start);
  text = text.substr(0, text.find('\n'));
  if (text.ends_with('\r')) text.remove_suffix(1);
  const std::size_t offset = std::min(span.begin - start, text.size());
  const std::size_t width = count_characters(text.substr(offset, span.end - span.begin));
  return {path_, line, static_cast<int>(count_characters(text.substr(0, offset))) + 1,
          std::max(1, static_cast<int>(width)), std::string(text)};
}

}  // namespace confc
