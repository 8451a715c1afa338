#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

// The columns of what sacct or sacctmgr printed, perhaps saved again by a spreadsheet. Slurm escapes nothing,
// so a row may have more pieces than its header has columns.
namespace confc {

enum class CellShape : std::uint8_t {
  other,  // of a column that is not known
  empty,  // of one without a name
  text,   // anything, even delimiters and line breaks
  name,
  names,  // between commas
  constraint,
  tres,
  state,
  job_id,
  count,
  amount,  // of time, memory or anything else that begins with a digit
  time,
};

struct ColumnKind {
  std::string_view name;
  CellShape shape = CellShape::other;
};

using ColumnKinds = std::span<const ColumnKind>;
using Cells = std::vector<std::string_view>;

struct TableColumn {
  std::string name;
  CellShape shape = CellShape::other;
  std::optional<std::size_t> kind;  // its place in the ColumnKinds
};

struct TableLayout {
  std::vector<TableColumn> columns;
  std::string delimiter;  // empty for columns that are padded with spaces
  bool has_quotes = false;

  // Empty unless the line names two of the kinds, and one of them begins with `key`.
  static std::optional<TableLayout> of_header(std::string_view line, ColumnKinds kinds, std::string_view key);

  // At each delimiter that is not between quotes. The pieces keep their quotes.
  void cut(std::string_view row, Cells& pieces) const;
  // Without spaces and quotes around it.
  std::string_view bare(std::string_view cell) const;
  // Whether a row with a piece for each column has its last values where they belong.
  bool ends_well(const Cells& pieces) const;
};

// How many of the words of a cell are names that its kind of column is known to have.
using Familiarity = std::function<int(std::size_t kind, std::string_view cell)>;

struct Alignment {
  Cells cells;                      // one for each column; empty when the row cannot be cut so
  std::vector<std::size_t> unsure;  // the columns that another cut, just as likely, fills differently
};

// Joins pieces until each column has a value of its shape.
Alignment align_pieces(const TableLayout& layout, const Cells& pieces, const Familiarity& familiarity);

}  // namespace confc
