#include "compiler/accounting/read.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/syntax/entries.h"

namespace confc::accounting {

bool looks_like_accounts(std::string_view text) {
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = syntax::logical_line_at(text, start);
    const syntax::EntryLine entry = syntax::parse_entry_line(line);
    if (entry.fault || !entry.fields.empty())
      return iequals(entry.title.of(line), "QOS") || iequals(entry.title.of(line), "Cluster");
    start += line.size();
  }
  return false;
}

Span span_of_line(const SourceFile& source, DeclaredLine line) {
  // SourceFile finds lines only by offset.
  std::uint32_t begin = 0;
  for (auto end = static_cast<std::uint32_t>(source.bytes().size()); begin < end;) {
    const std::uint32_t middle = begin + ((end - begin) / 2);
    if (static_cast<std::uint32_t>(source.line_of(middle)) < line.number) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  const std::string_view text = syntax::logical_line_at(source.bytes(), begin);
  return {0, begin, begin + static_cast<std::uint32_t>(text.find_last_not_of(" \t\r\n") + 1)};
}

Result<void> require_no_mistakes(const SourceFile& source, const std::vector<InputMistake>& mistakes) {
  constexpr std::size_t most_shown = 20;
  Result<void> all;
  for (const InputMistake& mistake : std::span(mistakes).first(std::min(mistakes.size(), most_shown))) {
    const Location place = source.locate(mistake.span);
    add_error(all, {mistake.message, place.file, place.line, place.column, mistake.remedy});
  }
  return all;
}

}  // namespace confc::accounting
