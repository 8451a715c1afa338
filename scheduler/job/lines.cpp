#include "scheduler/job/lines.h"

#include <algorithm>
#include <utility>

#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc {

LineReader::LineReader(std::string_view text) : rest_(text) {
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

std::optional<std::string_view> LineReader::next() {
  if (rest_.empty()) return std::nullopt;
  const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(rest_.begin(), end);
  rest_.remove_prefix(line.size());
  if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  ++number_;
  return line;
}

Result<void> check_plain_text(const std::string& path, std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return fail(Error{.cause = "the file is in UTF-16", .file = path, .remedy = "Save it as UTF-8."});
  }
  if (bytes.find('\0') != std::string_view::npos) {
    return fail(Error{.cause = "the file is not text: it holds NUL bytes", .file = path});
  }
  return {};
}

Result<std::vector<std::string>> split_words(std::string_view line, Comments comments) {
  std::vector<std::string> words;
  std::string word;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '\\' && quote != '\'' && at + 1 < line.size()) {
      word += line[++at];
      in_word = true;
    } else if (quote != 0) {
      if (c == quote) {
        quote = 0;
      } else {
        word += c;
      }
    } else if (c == '"' || c == '\'') {
      quote = c;
      in_word = true;
    } else if (c == '#' && (!in_word || comments == Comments::anywhere)) {
      break;
    } else if (!is_space(c)) {
      word += c;
      in_word = true;
    } else if (std::exchange(in_word, false)) {
      words.push_back(std::exchange(word, {}));
    }
  }
  if (quote != 0) return fail(std::string("the quote ") + quote + " is never closed");
  if (in_word) words.push_back(std::move(word));
  return words;
}

}  // namespace confc
