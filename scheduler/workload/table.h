#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/workload/format.h"
#include "scheduler/workload/table_layout.h"

namespace confc {

// Finds the header and the rows of what sacct or sacctmgr printed. Several outputs may be joined.
class TableFormat : public LineFormat {
 protected:
  // The first `read` of the kinds are those whose values matter. `key` is as for TableLayout::of_header.
  TableFormat(ColumnKinds kinds, std::size_t read, std::string_view key)
      : kinds_(kinds), key_(key), values_(read) {}

  bool has_header() const { return layout_.has_value(); }
  bool has_column(std::size_t kind) const;

 private:
  virtual Result<void> check_header() const = 0;
  // A value for each kind that is read. One that the header lacks has no data().
  virtual Result<void> add_row(const Cells& values, int line) = 0;
  virtual Result<void> refuse(Error error, int line) = 0;
  virtual Result<void> end_rows() = 0;
  virtual int familiarity(std::size_t /*kind*/, std::string_view /*cell*/) const { return 0; }

  struct RowText {
    std::string text;
    int line = 0;
  };

  Result<void> add_line(std::string_view line, int number) final;
  Result<void> end() final;
  Result<void> begin_table(TableLayout layout, int line);
  Result<void> add_padded(std::string_view line, int number);
  Result<void> add_delimited(std::string_view line, int number);
  Result<void> extend_open_row(std::string_view line);
  Result<void> close_open_row();
  Result<void> settle_rows();
  bool is_filler(std::string_view line) const;
  Alignment align();
  std::optional<Error> doubt_about(const Alignment& alignment) const;
  Result<void> add_aligned(const Alignment& alignment, std::string_view text, int line);
  Result<void> deliver(const Cells& cells, int line);

  ColumnKinds kinds_;
  std::string_view key_;
  std::optional<TableLayout> layout_;
  std::vector<std::pair<std::size_t, std::size_t>> places_;  // of padded columns: offset and width
  Cells pieces_;
  Cells values_;
  std::deque<std::string> unquoted_;
  bool has_rows_ = false;
  std::optional<RowText> open_;  // a row that may go on in the next line
  int open_lines_ = 0;
  std::vector<RowText> doubtful_;  // rows that the names in later ones may settle
};

}  // namespace confc
