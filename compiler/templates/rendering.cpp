#include "compiler/templates/rendering.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "compiler/source/encoding.h"
#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc::templates {
namespace {

// The pieces that have a part in [begin, end), or the one at `begin` when that is empty.
std::span<const Piece> pieces_in(const TemplateLine& line, std::uint32_t begin, std::uint32_t end) {
  const auto first = std::prev(std::ranges::upper_bound(line.pieces, begin, {}, &Piece::offset));
  return {first, std::max(first + 1, std::ranges::lower_bound(line.pieces, end, {}, &Piece::offset))};
}

std::uint32_t source_offset(const Piece& piece, std::uint32_t offset, std::uint32_t otherwise) {
  if (piece.kind != Piece::Kind::literal) return otherwise;
  return std::min(piece.source.begin + (offset - piece.offset), piece.source.end);
}

// So that adding an item to `{{ flags }}` leaves the tag alone.
void narrow_edit(Edit& edit, std::string_view text) {
  std::string_view before = text_at(text, edit.span);
  std::string_view after = edit.text;
  const auto same_start = std::ranges::mismatch(before, after).in1 - before.begin();
  before.remove_prefix(same_start);
  after.remove_prefix(same_start);
  const auto same_end =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  edit = {between(edit.span.begin + same_start, edit.span.end - same_end),
          std::string(after.substr(0, after.size() - same_end))};
}

}  // namespace

Rendering::Rendering(const Template& from, BranchId branch, RenderExtent extent)
    : from_(from),
      text_(std::string(leading_mark(from.source->bytes())) + "\n"),
      hides_lines_(from.is_fragment || extent == RenderExtent::alone) {
  const std::vector<Branch>& branches = from.outline.branches;
  std::map<BranchId, BranchId> taken;  // by the first rival
  std::set<LineId> replaced;
  std::vector<std::pair<LineId, bool>> lines;
  for (BranchId at = branch;; at = branches[at].parent) {
    taken[branches[at].first_rival] = at;
    if (branches[at].replaces) replaced.insert(*branches[at].replaces);
    for (const LineId id : branches[at].lines) lines.emplace_back(id, true);
    if (at == 0 || extent == RenderExtent::alone) break;
  }
  std::vector<bool> is_excluded(extent == RenderExtent::possible ? branches.size() : 0);
  for (BranchId at = 1; at < is_excluded.size(); ++at) {
    const auto rival = taken.find(branches[at].first_rival);
    is_excluded[at] = is_excluded[branches[at].parent] || (rival != taken.end() && rival->second != at);
    if (is_excluded[at] || rival != taken.end()) continue;
    for (const LineId id : branches[at].lines) lines.emplace_back(id, false);
  }
  std::ranges::sort(lines);
  for (const auto& [id, is_certain] : lines) {
    if (!replaced.contains(id)) print(id, is_certain);
  }
  is_exact_ = is_exact_ && !hides_lines_;
  for (std::size_t at = 0; at < text_.size(); at = text_.find('\n', at) + 1)
    line_starts_.push_back(static_cast<std::uint32_t>(at));
}

void Rendering::print(LineId id, bool is_certain) {
  const TemplateLine& line = from_.outline.lines[id];
  const bool may_include = !is_certain && iequals(leading_word(line.text), "Include");
  hides_lines_ = hides_lines_ || line.hides_lines || may_include;
  is_exact_ = is_exact_ && is_certain && !line.hides_settings && !has_stand_in(line.text);
  if (may_include || trim(line.text).empty()) return;
  printed_.push_back({static_cast<std::uint32_t>(text_.size()), id, is_certain});
  text_ += line.text;
  // The space keeps a last backslash from joining a line of another branch.
  text_ += trim(line.text).ends_with('\\') ? "\n \n" : "\n";
}

const Rendering::Printed* Rendering::printed_at(std::uint32_t offset) const {
  const auto after = std::ranges::upper_bound(printed_, offset, {}, &Printed::offset);
  return after == printed_.begin() ? nullptr : &*std::prev(after);
}

const TemplateLine* Rendering::line_at(std::uint32_t offset) const {
  const Printed* printed = printed_at(offset);
  return printed == nullptr ? nullptr : &from_.outline.lines[printed->id];
}

bool Rendering::is_certain(std::uint32_t offset) const {
  const Printed* printed = printed_at(offset);
  return printed == nullptr || printed->is_certain;
}

bool Rendering::touches_unknown(Span span) const {
  const Printed* printed = printed_at(span.begin);
  return printed != nullptr &&
         std::ranges::any_of(
             pieces_in(*line_at(span.begin), span.begin - printed->offset, span.end - printed->offset),
             [](const Piece& piece) { return piece.kind != Piece::Kind::literal; });
}

Span Rendering::span_at(const Location& location) const {
  const auto skip = [&](std::size_t at, int characters) {
    for (; characters > 0 && at < text_.size(); --characters)
      at += first_character(std::string_view(text_).substr(at)).size;
    return at;
  };
  const std::size_t row = std::min(static_cast<std::size_t>(location.line), line_starts_.size()) - 1;
  const std::size_t begin = skip(line_starts_[row], location.column - 1);
  return between(begin, skip(begin, location.width));
}

Span Rendering::source_of(Span span) const {
  const Printed* printed = printed_at(span.begin);
  if (printed == nullptr) return between(0, std::min<std::size_t>(span.end, leading_mark(text_).size()));
  const std::uint32_t begin = span.begin - printed->offset;
  const std::uint32_t end = span.end - printed->offset;
  const std::span<const Piece> pieces = pieces_in(*line_at(span.begin), begin, end);
  const std::uint32_t first = source_offset(pieces.front(), begin, pieces.front().source.begin);
  return between(first, std::max(first, source_offset(pieces.back(), end, pieces.back().source.end)));
}

std::optional<Edit> Rendering::source_of(Edit edit) const {
  narrow_edit(edit, text_);
  const Printed* printed = printed_at(edit.span.begin);
  if (printed == nullptr)
    return edit.span.end <= leading_mark(text_).size() ? std::optional(edit) : std::nullopt;
  const std::string& source = from_.source->bytes();
  const TemplateLine& line = *line_at(edit.span.begin);
  const std::uint32_t begin = edit.span.begin - printed->offset;
  const std::uint32_t end = edit.span.end - printed->offset;
  const bool takes_line = begin == 0 && end == line.text.size() + 1 && edit.text.empty();
  if ((end > line.text.size() && !takes_line) || has_stand_in(edit.text)) return std::nullopt;
  // A new line would lack the indentation that a manifest needs.
  const std::uint32_t start = line.pieces.front().source.begin;
  if (edit.text.find('\n') != std::string::npos && start > 0 && source[start - 1] != '\n')
    return std::nullopt;

  const std::span<const Piece> pieces = pieces_in(line, begin, end);
  for (const Piece& piece : pieces) {
    const std::string_view written = text_at(source, piece.source);
    // An expression can go only with the whole of its setting.
    const bool can_go = edit.text.empty() && !line.hides_lines && !line.hides_settings && !written.empty() &&
                        written.find('\n') == std::string_view::npos;
    const bool is_appended_to = begin == end && begin == line.text.size();
    if (piece.kind != Piece::Kind::literal && !can_go && !is_appended_to) return std::nullopt;
    if (&piece == &pieces.front()) continue;
    const Span gap = between((&piece - 1)->source.end, piece.source.begin);
    if (gap.end < gap.begin || !trim(text_at(source, gap)).empty()) return std::nullopt;
  }
  Span span = source_of(edit.span);
  if (begin == end && begin == line.text.size()) span.begin = span.end;
  if (takes_line && begins_its_line(source, span.begin) && ends_its_line(source, span.end)) {
    span = between(span.begin == 0 ? 0 : source.rfind('\n', span.begin - 1) + 1,
                   std::min(source.find('\n', span.end), source.size() - 1) + 1);
  }
  return Edit{span, std::move(edit.text)};
}

}  // namespace confc::templates
