#include "compiler/spec/in_place/editor.h"

#include <algorithm>
#include <utility>

#include "compiler/model/edits.h"
#include "compiler/source/text.h"

namespace confc::spec {

std::string spell_line(const std::vector<Want>& pairs) {
  std::vector<std::string> words;
  for (const Want& pair : pairs) {
    if (pair.value) words.push_back(pair.name + '=' + syntax::spell_value(*pair.value));
  }
  return join(words, " ");
}

void Editor::replace(const Setting& setting, std::string_view value) {
  if (setting.value != value) edits_[setting.value_span.file].push_back(replace_value(setting, value));
}

void Editor::remove(const Setting& setting) {
  edits_[setting.key_span.file].push_back(remove_pair(config_, setting.span()));
}

void Editor::remove(const UnknownKey& unknown) {
  const Span key = unknown.pair.key_span;
  edits_[key.file].push_back(remove_pair(config_, {key.file, key.begin, unknown.pair.value_span.end}));
}

void Editor::remove(const Record& record) {
  const syntax::Line& line = *line_at(config_, record.span);
  Span rest = line.span;
  for (const Span& comment : line.comments) {
    edits_[rest.file].push_back({{rest.file, rest.begin, comment.begin}, ""});
    const std::size_t newline = config_.files[rest.file].source.bytes().find('\n', comment.begin);
    rest.begin = newline == std::string::npos ? rest.end : static_cast<std::uint32_t>(newline) + 1;
  }
  edits_[rest.file].push_back({rest, ""});
}

void Editor::set(const Record& record, const Want& want) {
  const std::vector<const Setting*> own = record.settings.find_all(want.name);
  if (!want.value) {
    for (const Setting* setting : own) remove(*setting);
  } else if (!own.empty()) {
    // Slurm prefers CPUs to its alias Procs wherever each stands, so every spelling of the key is changed.
    for (const Setting* setting : own) replace(*setting, *want.value);
  } else {
    const Span last = (record.settings.all.empty() ? record.head : record.settings.all.back()).value_span;
    edits_[last.file].push_back({{last.file, last.end, last.end}, ' ' + spell_line({want})});
  }
}

void Editor::insert_before(Span span, std::string_view line) {
  insert_line(span.file, line_at(config_, span)->span.begin, line);
}

void Editor::insert_after(Span span, std::string_view line) {
  insert_line(span.file, line_at(config_, span)->span.end, line);
}

void Editor::append(FileId file, std::string_view line) {
  insert_line(file, config_.files[file].source.bytes().size(), line);
}

void Editor::insert_line(FileId file, std::size_t offset, std::string_view line) {
  const std::string& bytes = config_.files[file].source.bytes();
  const std::string newline = bytes.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const bool follows_open_line = offset > 0 && offset == bytes.size() && bytes.back() != '\n';
  const auto at = static_cast<std::uint32_t>(offset);
  edits_[file].push_back(
      {{file, at, at}, follows_open_line ? newline + std::string(line) : std::string(line) + newline});
}

std::map<std::string, std::string> Editor::results() const {
  std::map<std::string, std::string> files;
  for (auto [file, edits] : edits_) {
    std::ranges::stable_sort(edits, {}, &Edit::span);
    std::vector<Edit> kept;
    for (Edit& edit : edits) {
      if (kept.empty() || edit.span.begin >= kept.back().span.end) kept.push_back(std::move(edit));
    }
    const SourceFile& source = config_.files[file].source;
    files[source.path()] = apply_edits(source.bytes(), std::move(kept));
  }
  return files;
}

}  // namespace confc::spec
