#include "compiler/spec/origins.h"

#include <algorithm>
#include <utility>

#include "compiler/lint/lint.h"
#include "compiler/lint/rule.h"
#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc::spec {

SpecText::SpecText(std::string path, std::string_view text) : path_(std::move(path)) {
  for (std::string_view line : split_fields(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines_.emplace_back(line);
  }
}

Location SpecText::locate(Place place) const {
  const std::size_t line = std::clamp<std::size_t>(place.line, 1, lines_.size());
  const std::string_view text = lines_[line - 1];
  const std::size_t begin =
      std::min(place.column > 0 ? place.column - 1 : text.find_first_not_of(" -"), text.size());
  const std::string_view word = text.substr(begin, text.find_first_of(": ,}", begin) - begin);
  return {path_, static_cast<int>(line), static_cast<int>(count_characters(text.substr(0, begin))) + 1,
          std::max(static_cast<int>(count_characters(word)), 1), std::string(text)};
}

std::set<std::string> SpecText::ignored_rules(Place place) const {
  std::set<std::string> rules;
  for (int line = std::max(place.line - 1, 1); line <= place.line && std::cmp_less_equal(line, lines_.size());
       ++line) {
    const std::string_view text = trim(lines_[line - 1]);
    const std::size_t hash = text.rfind('#');
    if (hash == std::string_view::npos || (line < place.line && hash != 0)) continue;
    for (const std::string_view name : lint::rules_ignored_by(text.substr(hash))) {
      if (lint::find_rule(name) != nullptr) rules.emplace(name);
    }
  }
  return rules;
}

Location origin_of(const Location& generated, const std::map<std::string, GeneratedFile>& files,
                   const SpecText& text) {
  const auto file = files.find(file_name_of(generated.file));
  if (file == files.end()) return generated;
  const auto& lines = file->second.sources;
  Place place{1, 1};
  if (generated.line >= 1 && std::cmp_less_equal(generated.line, lines.size())) {
    for (const Source& source : lines[generated.line - 1]) {
      if (source.column <= generated.column) place = source.place;
    }
  }
  return text.locate(place);
}

}  // namespace confc::spec
