#include "scheduler/workload/table.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

constexpr int most_lines_of_a_row = 500;
constexpr std::size_t most_bytes_of_a_row = std::size_t{1} << 20;
constexpr std::size_t most_doubtful_rows = 10'000;

std::string with_single_quotes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    plain += text[at];
    if (text.substr(at).starts_with("\"\"")) ++at;
  }
  return plain;
}

}  // namespace

bool TableFormat::has_column(std::size_t kind) const {
  return std::ranges::count(layout_->columns, std::optional(kind), &TableColumn::kind) > 0;
}

Result<void> TableFormat::add_line(std::string_view line, int number) {
  const bool is_delimited = layout_ && !layout_->delimiter.empty();
  if (is_delimited) {
    layout_->cut(line, pieces_);
    if (open_ && pieces_.size() < layout_->columns.size()) return extend_open_row(line);
    if (open_) return close_open_row().and_then([&] { return add_line(line, number); });
    if (is_filler(line)) return {};
    if (pieces_.size() == layout_->columns.size() && layout_->ends_well(pieces_))
      return deliver(pieces_, number);
  }
  if (auto layout = TableLayout::of_header(line, kinds_, key_))
    return begin_table(std::move(*layout), number);
  if (!layout_) return {};  // a title
  return is_delimited ? add_delimited(line, number) : add_padded(line, number);
}

Result<void> TableFormat::begin_table(TableLayout layout, int line) {
  if (auto settled = settle_rows(); !settled) return settled;
  layout_ = std::move(layout);
  places_.clear();
  std::ranges::fill(values_, std::string_view());
  has_rows_ = false;
  return check_header().map_error([&](Error error) {
    error.line = line;
    return error;
  });
}

// A blank row or a comment.
bool TableFormat::is_filler(std::string_view line) const {
  return (line.starts_with('#') && pieces_.size() < layout_->columns.size()) ||
         std::ranges::all_of(pieces_, [&](std::string_view piece) { return layout_->bare(piece).empty(); });
}

Result<void> TableFormat::add_padded(std::string_view line, int number) {
  if (trim(line).empty()) return {};
  if (places_.empty()) {
    for (const std::string_view dashes : split(line, " "))
      places_.emplace_back(static_cast<std::size_t>(dashes.data() - line.data()), dashes.size());
    if (places_.size() == layout_->columns.size() && line.find_first_not_of("- ") == line.npos) return {};
    return fail({.cause = "the header has no delimiter, and no dashes below it that show its columns",
                 .line = number,
                 .remedy = "Export it with --parsable2."});
  }
  pieces_.clear();
  for (const auto& [offset, width] : places_) {
    const TableColumn& column = layout_->columns[pieces_.size()];
    const std::string_view cell = line.substr(std::min(offset, line.size()), width);
    const bool is_step = column.shape == CellShape::job_id && cell.find('.') != cell.npos;
    const bool matters = column.kind && *column.kind < values_.size() && column.shape != CellShape::text &&
                         column.shape != CellShape::state && !is_step;
    if (matters && cell.size() == width && cell.ends_with('+')) {
      return refuse(
          {.cause = fmt::format("the column {} is too narrow, and cuts '{}' short", column.name, cell),
           .remedy = "Export it with --parsable2."},
          number);
    }
    pieces_.push_back(cell);
  }
  return deliver(pieces_, number);
}

Result<void> TableFormat::add_delimited(std::string_view line, int number) {
  const std::vector<TableColumn>& columns = layout_->columns;
  // The text that ended the last row goes on. Its first line will do.
  const bool has_job_id = columns[0].shape == CellShape::job_id && pieces_.size() > 1 &&
                          !pieces_[0].empty() && is_digit(pieces_[0][0]);
  if (has_rows_ && columns.back().shape == CellShape::text && 2 * pieces_.size() <= columns.size() &&
      !has_job_id)
    return {};
  if (const Alignment alignment = align(); !alignment.cells.empty())
    return add_aligned(alignment, line, number);
  open_ = RowText{std::string(line), number};
  open_lines_ = 1;
  return {};
}

Result<void> TableFormat::extend_open_row(std::string_view line) {
  const bool may_end = pieces_.size() > 1;
  open_->text.append("\n").append(line);
  if (++open_lines_ > most_lines_of_a_row || open_->text.size() > most_bytes_of_a_row)
    return close_open_row();
  if (!may_end) return {};
  layout_->cut(open_->text, pieces_);
  const Alignment alignment = align();
  if (alignment.cells.empty()) return {};
  auto added = add_aligned(alignment, open_->text, open_->line);
  open_.reset();
  return added;
}

// Its lines made no row together, so each is judged by itself.
Result<void> TableFormat::close_open_row() {
  const RowText row = *std::exchange(open_, std::nullopt);
  const std::size_t columns = layout_->columns.size();
  int number = row.line - 1;
  for (const std::string_view line : split_fields(row.text, '\n')) {
    ++number;
    layout_->cut(line, pieces_);
    if (is_filler(line)) continue;
    Error error{.cause = fmt::format("the record has {}, and the header {}", counted(pieces_.size(), "field"),
                                     columns)};
    if (pieces_.size() > columns)
      error.remedy = fmt::format("No column that may hold a {} explains that.", layout_->delimiter);
    auto added = pieces_.size() == columns ? deliver(pieces_, number) : refuse(std::move(error), number);
    if (!added) return added;
  }
  return {};
}

Alignment TableFormat::align() {
  const Familiarity known = [&](std::size_t kind, std::string_view cell) { return familiarity(kind, cell); };
  Alignment alignment = align_pieces(*layout_, pieces_, known);
  if (!alignment.cells.empty() || pieces_.size() <= layout_->columns.size() || !trim(pieces_.back()).empty())
    return alignment;
  // The rows end with a delimiter, and the header does not.
  return align_pieces(*layout_, Cells(pieces_.begin(), pieces_.end() - 1), known);
}

// Doubt about a text, such as the job's name, changes no answer.
std::optional<Error> TableFormat::doubt_about(const Alignment& alignment) const {
  const std::vector<TableColumn>& columns = layout_->columns;
  const auto matters = [&](std::size_t at) {
    return columns[at].kind && *columns[at].kind < values_.size() && columns[at].shape != CellShape::text;
  };
  if (std::ranges::none_of(alignment.unsure, matters)) return std::nullopt;
  return Error{.cause = fmt::format("the record has a {} too many, which may belong to {} or to {}",
                                    layout_->delimiter, columns[alignment.unsure.front()].name,
                                    columns[alignment.unsure.back()].name),
               .remedy = "Export it with a --delimiter that no job uses, such as '^^'."};
}

Result<void> TableFormat::add_aligned(const Alignment& alignment, std::string_view text, int line) {
  if (!doubt_about(alignment)) return deliver(alignment.cells, line);
  has_rows_ = true;
  doubtful_.push_back({std::string(text), line});
  return doubtful_.size() < most_doubtful_rows ? Result<void>() : settle_rows();
}

Result<void> TableFormat::settle_rows() {
  for (const RowText& row : std::exchange(doubtful_, {})) {
    layout_->cut(row.text, pieces_);
    const Alignment alignment = align();
    std::optional<Error> doubt = doubt_about(alignment);
    auto added = doubt ? refuse(std::move(*doubt), row.line) : deliver(alignment.cells, row.line);
    if (!added) return added;
  }
  return {};
}

Result<void> TableFormat::deliver(const Cells& cells, int line) {
  has_rows_ = true;
  unquoted_.clear();
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const TableColumn& column = layout_->columns[at];
    if (!column.kind || *column.kind >= values_.size()) continue;
    std::string_view value = layout_->bare(cells[at]);
    if (layout_->has_quotes && value.find("\"\"") != value.npos)
      value = unquoted_.emplace_back(with_single_quotes(value));
    values_[*column.kind] = value;
  }
  return add_row(values_, line);
}

Result<void> TableFormat::end() {
  if (auto closed = open_ ? close_open_row() : Result<void>(); !closed) return closed;
  return settle_rows().and_then([&] { return end_rows(); });
}

}  // namespace confc
