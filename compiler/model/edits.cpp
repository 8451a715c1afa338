#include "compiler/model/edits.h"

#include <algorithm>
#include <iterator>

#include "compiler/source/text.h"

namespace confc {

Edit replace_value(const Setting& setting, std::string_view value) {
  return {setting.value_span, syntax::spell_value(value)};
}

const syntax::Line* line_at(const Config& config, Span span) {
  const auto& lines = config.files[span.file].document.lines;
  const auto after = std::ranges::upper_bound(lines, span.begin, {},
                                              [](const syntax::Line& line) { return line.span.begin; });
  return after == lines.begin() ? nullptr : &*std::prev(after);
}

Edit remove_pair(const Config& config, Span pair) {
  const syntax::Line& line = *line_at(config, pair);
  if (line.pairs.size() == 1 && line.strays.empty()) {
    return {{pair.file, line.span.begin, line.comments.empty() ? line.span.end : line.comments.back().begin},
            ""};
  }
  const std::string& bytes = config.files[pair.file].source.bytes();
  while (pair.begin > line.span.begin && is_space(bytes[pair.begin - 1]) && bytes[pair.begin - 1] != '\n') {
    --pair.begin;
  }
  return {pair, ""};
}

}  // namespace confc
