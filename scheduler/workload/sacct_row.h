#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "scheduler/job/job_request.h"
#include "scheduler/workload/table_layout.h"

namespace confc {

class Cluster;

// The columns of sacct that are read, in the order of sacct_columns().
struct Sacct {
  enum Column : std::size_t {
    job_id,
    job_id_raw,
    job_name,
    state,
    submit,
    eligible,
    start,
    end,
    elapsed,
    elapsed_raw,
    // Whose job it is:
    user,
    uid,
    account,
    qos,
    // What it asks for:
    partition,
    reservation,
    constraints,
    exclusive,
    time_limit,
    time_limit_raw,
    alloc_nodes,
    nnodes,
    req_nodes,
    req_cpus,
    ncpus,
    alloc_cpus,
    req_mem,
    req_tres,
    alloc_tres,
    req_gres,
    column_count,
  };
};

// Those, and then the other columns that may hold a delimiter.
ColumnKinds sacct_columns();

// One job or step, with a value for each Sacct::Column.
class SacctRow {
 public:
  using Columns = std::initializer_list<Sacct::Column>;

  explicit SacctRow(const Cells& values) : values_(values) {}

  bool has_column(Sacct::Column column) const { return values_[column].data() != nullptr; }
  std::string_view raw(Sacct::Column column) const { return values_[column]; }
  // That of the first of the columns that has one.
  std::string_view text(Columns columns) const;

  template <typename Parse>
  auto value(Columns columns, Parse parse) {
    return checked(*columns.begin(), text(columns), parse);
  }

  template <typename Parse>
  auto checked(Sacct::Column column, std::string_view field, Parse parse) -> decltype(parse(field)) {
    if (field.empty()) return std::nullopt;
    auto parsed = parse(field);
    if (!parsed) cannot_read(column, field);
    return parsed;
  }

  JobOwner owner() const;
  // Without its owner, its name and its times. `cluster` may be null.
  JobRequest request(bool has_started, const Cluster* cluster);

  std::optional<Error> problem;  // the first
  bool lacks_cpus = false;       // set by request()

 private:
  void cannot_read(Sacct::Column column, std::string_view field);

  const Cells& values_;
};

}  // namespace confc
