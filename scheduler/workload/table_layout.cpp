#include "scheduler/workload/table_layout.h"

#include <algorithm>
#include <limits>
#include <map>

#include "compiler/source/text.h"
#include "scheduler/workload/cells.h"

namespace confc {
namespace {

constexpr std::size_t most_surplus_pieces = 200;
constexpr std::size_t most_table_columns = 500;

bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool holds_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

// What most often stands between two words, less spaces and quotes.
std::string delimiter_in(std::string_view header) {
  std::map<std::string, int> counts;
  std::string between;
  bool has_word = false;
  for (const char c : header) {
    if (is_word_character(c)) {
      if (has_word && !between.empty()) ++counts[between];
      between.clear();
      has_word = true;
    } else if (c != ' ' && c != '"') {
      between += c;
    }
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return most == counts.end() ? "" : most->first;
}

// cpu=4,mem=1G, with each name once.
bool is_tres_list(std::string_view text) {
  std::vector<std::string_view> names;
  for (const std::string_view item : split_fields(text, ',')) {
    names.push_back(item.substr(0, item.find('=')));
    if (names.back() == item || holds_any(item, " \t|;")) return false;
  }
  std::ranges::sort(names);
  return std::ranges::adjacent_find(names) == names.end();
}

bool has_shape(std::string_view text, CellShape shape) {
  if (shape == CellShape::text) return true;
  if (holds_any(text, "\n")) return false;
  if (is_absent(text)) return shape != CellShape::job_id;
  switch (shape) {
    case CellShape::empty:
      return false;
    case CellShape::name:
      return !holds_any(text, ",");
    case CellShape::constraint:
      return !holds_any(text, " \t") && !text.starts_with('|') && !text.ends_with('|') &&
             !text.starts_with(',') && !text.ends_with(',');
    case CellShape::tres:
      return is_tres_list(text);
    case CellShape::state:
      return text.size() >= 2 &&
             std::ranges::all_of(text.substr(0, 2), [](char c) { return c >= 'A' && c <= 'Z'; });
    case CellShape::job_id:
      return is_digit(text[0]);
    case CellShape::count:
      return parse_quantity(text).has_value();
    case CellShape::amount:
      return is_digit(text[0]) || iequals(text, "UNLIMITED");
    case CellShape::time:
      return parse_timestamp(text, 0).has_value();
    default:
      return true;
  }
}

bool may_hold(CellShape shape, std::string_view delimiter) {
  if (shape == CellShape::text) return true;
  if (shape == CellShape::constraint) return delimiter == "|" || delimiter == ",";
  return delimiter == "," &&
         (shape == CellShape::names || shape == CellShape::tres || shape == CellShape::other);
}

// A text that swallowed a time would be two rows that were glued together.
bool is_whole_time(std::string_view piece) { return piece.size() >= 10 && parse_timestamp(piece, 0); }

// Finds the best cut by dynamic programming, over each column and the surplus pieces used up before it.
class Aligner {
 public:
  Aligner(const TableLayout& layout, const Cells& pieces, const Familiarity& familiarity)
      : layout_(layout),
        pieces_(pieces),
        familiarity_(familiarity),
        surplus_(pieces.size() - layout.columns.size()),
        scores_(layout.columns.size() * (surplus_ + 1)) {}

  Alignment best() {
    Alignment alignment;
    if (score_from(0, 0) == impossible) return alignment;
    std::vector<bool> starts(surplus_ + 1);  // of the column, in any of the best cuts
    starts[0] = true;
    std::size_t chosen = 0;
    for (std::size_t column = 0; column < layout_.columns.size(); ++column) {
      std::vector<bool> ends(surplus_ + 1);
      std::optional<std::size_t> chosen_end;
      std::optional<std::string_view> first;
      bool differs = false;
      for (std::size_t from = 0; from <= surplus_; ++from) {
        if (!starts[from]) continue;
        for_each_cell(column, from, [&](std::size_t to, int score) {
          if (score != score_from(column, from)) return;
          ends[to] = true;
          if (from == chosen) chosen_end = to;
          if (!first) first = cell(column, from, to);
          differs |= *first != cell(column, from, to);
        });
      }
      alignment.cells.push_back(cell(column, chosen, *chosen_end));
      if (differs) alignment.unsure.push_back(column);
      chosen = *chosen_end;
      starts = std::move(ends);
    }
    return alignment;
  }

 private:
  static constexpr int impossible = std::numeric_limits<int>::min();

  std::string_view cell(std::size_t column, std::size_t from, std::size_t to) const {
    return {pieces_[column + from].begin(), pieces_[column + to].end()};
  }

  // Known names speak for a cut, and a text that begins or ends with a delimiter speaks against it.
  int merit(std::size_t column, std::size_t from, std::size_t to) const {
    const TableColumn& of = layout_.columns[column];
    const bool is_ragged = to > from && (pieces_[column + from].empty() || pieces_[column + to].empty());
    return (of.kind && familiarity_ ? familiarity_(*of.kind, layout_.bare(cell(column, from, to))) : 0) -
           (is_ragged ? 1 : 0);
  }

  // Visits each end that the column may have, with the best score of the row from there on.
  template <typename Visit>
  void for_each_cell(std::size_t column, std::size_t from, Visit visit) {
    const CellShape shape = layout_.columns[column].shape;
    const std::size_t last = may_hold(shape, layout_.delimiter) ? surplus_ : from;
    for (std::size_t to = from; to <= last; ++to) {
      if (to > from && (is_whole_time(pieces_[column + from]) || is_whole_time(pieces_[column + to]))) break;
      // The rest of the row is asked first where that is cheaper than looking at a long cell.
      if (to > from && score_from(column + 1, to) == impossible) continue;
      if (!has_shape(layout_.bare(cell(column, from, to)), shape)) continue;
      if (const int rest = score_from(column + 1, to); rest != impossible)
        visit(to, rest + merit(column, from, to));
    }
  }

  int score_from(std::size_t column, std::size_t from) {
    if (column == layout_.columns.size()) return from == surplus_ ? 0 : impossible;
    std::optional<int>& known = scores_[column * (surplus_ + 1) + from];
    if (!known) {
      int most = impossible;
      for_each_cell(column, from, [&](std::size_t, int score) { most = std::max(most, score); });
      known = most;
    }
    return *known;
  }

  const TableLayout& layout_;
  const Cells& pieces_;
  const Familiarity& familiarity_;
  std::size_t surplus_;
  std::vector<std::optional<int>> scores_;
};

}  // namespace

std::optional<TableLayout> TableLayout::of_header(std::string_view line, ColumnKinds kinds,
                                                  std::string_view key) {
  // The command that made the file may stand above it.
  if (!icontains(line, key) || icontains(line, "sacct ") || icontains(line, "sacctmgr ") ||
      line.starts_with('#'))
    return std::nullopt;
  TableLayout layout{.delimiter = delimiter_in(line)};
  layout.has_quotes = !layout.delimiter.empty() && (layout.delimiter != "|" || holds_any(line, "\""));
  Cells names = split(line, " ");
  if (!layout.delimiter.empty()) layout.cut(line, names);
  if (names.size() > most_table_columns) return std::nullopt;
  int known = 0;
  bool has_key = false;
  for (const std::string_view piece : names) {
    const std::string_view name = layout.bare(piece);
    const auto kind =
        std::ranges::find_if(kinds, [&](const ColumnKind& each) { return iequals(each.name, name); });
    TableColumn& column = layout.columns.emplace_back(TableColumn{std::string(name)});
    // pandas numbers the rows in a first column that has no name.
    if (name.empty() && layout.columns.size() > 1) column.shape = CellShape::empty;
    if (kind == kinds.end()) continue;
    column.shape = kind->shape;
    column.kind = static_cast<std::size_t>(kind - kinds.begin());
    has_key |= istarts_with(name, key);
    ++known;
  }
  return has_key && known >= 2 ? std::optional(std::move(layout)) : std::nullopt;
}

void TableLayout::cut(std::string_view row, Cells& pieces) const {
  pieces.clear();
  for (std::size_t begin = 0; begin <= row.size();) {
    std::size_t end = delimiter.size() == 1 ? row.find(delimiter[0], begin) : row.find(delimiter, begin);
    if (const std::size_t open = has_quotes ? row.find_first_not_of(' ', begin) : row.npos;
        open != row.npos && row[open] == '"') {
      std::size_t close = row.find('"', open + 1);
      while (close != row.npos && row.substr(close).starts_with("\"\"")) close = row.find('"', close + 2);
      const std::size_t after = close == row.npos ? close : row.find_first_not_of(' ', close + 1);
      if (close != row.npos && (after == row.npos || row.substr(after).starts_with(delimiter))) end = after;
    }
    end = std::min(end, row.size());
    pieces.push_back(row.substr(begin, end - begin));
    begin = end + delimiter.size();
  }
}

std::string_view TableLayout::bare(std::string_view cell) const {
  cell = trim(cell);
  const bool is_quoted = has_quotes && cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return is_quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

bool TableLayout::ends_well(const Cells& pieces) const {
  // The last time vouches for the columns before it, and for those after it up to the next text.
  std::size_t next_text = columns.size();
  for (std::size_t at = columns.size(); at-- > 0;) {
    if (columns[at].shape == CellShape::text) next_text = at;
    if (columns[at].shape != CellShape::time) continue;
    if (!has_shape(bare(pieces[at]), CellShape::time)) return false;
    break;
  }
  for (std::size_t at = next_text; at < columns.size(); ++at) {
    if (!has_shape(bare(pieces[at]), columns[at].shape)) return false;
  }
  return true;
}

Alignment align_pieces(const TableLayout& layout, const Cells& pieces, const Familiarity& familiarity) {
  if (pieces.size() < layout.columns.size() || pieces.size() > layout.columns.size() + most_surplus_pieces)
    return {};
  return Aligner(layout, pieces, familiarity).best();
}

}  // namespace confc
