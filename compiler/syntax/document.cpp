#include "compiler/syntax/document.h"

#include <algorithm>
#include <utility>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/syntax/grammar.h"

namespace confc::syntax {
namespace {

// One physical line, as offsets into the text.
struct PhysicalLine {
  std::size_t code_end = 0;  // where a comment, the joining backslash or the newline begins
  std::size_t comment = 0;   // where the comment begins; `newline` when there is none
  std::size_t newline = 0;
  bool joins_next = false;
};

PhysicalLine scan_physical_line(std::string_view text, std::size_t begin) {
  const std::size_t newline = std::min(text.find('\n', begin), text.size());
  std::size_t backslash = std::string_view::npos;
  const std::string_view line = text.substr(begin, newline - begin);
  std::size_t at = begin + std::min({line.find('#'), line.find('\\'), line.size()});
  for (; at < newline && text[at] != '#'; ++at) {
    if (text[at] == '\\') backslash = at++;
  }
  const std::size_t comment = std::min(at, newline);
  const bool joins =
      backslash != std::string_view::npos && trim(text.substr(backslash, comment - backslash)).size() == 1;
  return {joins ? backslash : comment, comment, newline, joins};
}

// A word as Slurm sees it: lines joined and escapes dropped.
std::string unescaped(std::string_view raw) {
  if (raw.find('\\') == std::string_view::npos) return std::string(raw);
  std::string text;
  for (std::size_t at = 0; at < raw.size();) {
    const PhysicalLine line = scan_physical_line(raw, at);
    for (; at < line.code_end; ++at) {
      if (raw[at] == '\\') ++at;
      text += raw[at];
    }
    at = line.newline + 1;
  }
  return text;
}

void read_items(std::string_view bytes, Span code, Line& line) {
  const std::string_view text = bytes.substr(code.begin, code.end - code.begin);
  const auto span_of = [&](Slice slice) {
    return Span{code.file, code.begin + slice.begin, code.begin + slice.end};
  };
  const std::vector<LineItem> items = parse_line_items(text);
  line.pairs.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const LineItem& item = items[i];
    if (item.kind == LineItem::Kind::include) {
      line.include = unescaped(item.last.of(text));
      line.include_span = span_of(item.last);
    } else if (item.kind != LineItem::Kind::stray && line.include.empty()) {
      std::string value = unescaped(item.last.of(text));
      if (item.kind == LineItem::Kind::quoted_pair) value = value.substr(1, value.size() - 2);
      line.pairs.push_back({unescaped(item.first.of(text)), std::move(value),
                            unescaped(item.assign.of(text)).front(), span_of(item.first),
                            span_of(item.last)});
    } else {
      while (i + 1 < items.size() && (items[i + 1].kind == LineItem::Kind::stray || !line.include.empty()))
        ++i;
      const Slice words{item.first.begin, items[i].last.end};
      line.strays.push_back({unescaped(trim(words.of(text))), span_of(words)});
    }
  }
}

// The code begins at `at`, which only after a byte-order mark is not where the line does.
Line read_logical_line(std::string_view bytes, FileId file, std::size_t begin, std::size_t at) {
  const auto span = [&](std::size_t from, std::size_t to) {
    return Span{file, static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)};
  };
  Line line;
  const std::size_t code_begin = at;
  PhysicalLine physical;
  do {
    physical = scan_physical_line(bytes, at);
    if (physical.comment < physical.newline)
      line.comments.push_back(span(physical.comment, physical.newline));
    at = std::min(physical.newline + 1, bytes.size());
  } while (physical.joins_next && at < bytes.size());
  line.span = span(begin, at);
  if (!trim(bytes.substr(code_begin, physical.code_end - code_begin)).empty()) {
    read_items(bytes, span(code_begin, physical.code_end), line);
  }
  return line;
}

bool is_unremarkable(std::string_view bytes, const Line& line) {
  return line.strays.empty() &&
         std::ranges::all_of(bytes.substr(line.span.begin, line.span.end - line.span.begin),
                             [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

}  // namespace

Document parse(std::string_view bytes, FileId file, bool (*is_bulk)(const Line&)) {
  Document document{.mark = {file, 0, static_cast<std::uint32_t>(leading_mark(bytes).size())}};
  document.lines.reserve(static_cast<std::size_t>(std::ranges::count(bytes, '\n')) + 1);
  for (std::uint32_t at = 0; at < bytes.size(); at = document.lines.back().span.end) {
    Line& line =
        document.lines.emplace_back(read_logical_line(bytes, file, at, std::max(at, document.mark.end)));
    line.omits_pairs = is_bulk != nullptr && is_bulk(line) && is_unremarkable(bytes, line);
    if (line.omits_pairs) line.pairs = std::vector<Pair>();
  }
  return document;
}

Line line_in_full(std::string_view bytes, const Line& line) {
  return read_logical_line(bytes, line.span.file, line.span.begin, line.span.begin);
}

std::string spell_value(std::string_view value) {
  const auto has = [&](char c) { return value.find(c) != std::string_view::npos; };
  const bool needs_quotes = value.empty() || std::ranges::any_of(value, is_space);
  const bool reads_as_quoted = value.starts_with('"');
  if (has('\n') || has('\r') || has('\0') || (needs_quotes && has('"')) || reads_as_quoted) return {};
  std::string text;
  for (const char c : value) {
    if (c == '#' || c == '\\') text += '\\';
    text += c;
  }
  return needs_quotes ? '"' + text + '"' : text;
}

}  // namespace confc::syntax
