#include "scheduler/workload/sacct.h"

#include <utility>

#include "scheduler/workload/sacct_jobs.h"
#include "scheduler/workload/table.h"

namespace confc {
namespace {

constexpr std::string_view sacct_key = "JobID";

class SacctTable : public TableFormat {
 public:
  explicit SacctTable(WorkloadBuilder& builder)
      : TableFormat(sacct_columns(), Sacct::column_count, sacct_key), builder_(builder), jobs_(builder) {}

 private:
  Result<void> check_header() const override {
    const bool has_run_time = has_column(Sacct::elapsed) || has_column(Sacct::elapsed_raw) ||
                              (has_column(Sacct::start) && has_column(Sacct::end));
    if (has_column(Sacct::submit) && has_run_time) return {};
    return fail({.cause = has_column(Sacct::submit) ? "the header has neither Elapsed nor Start and End"
                                                    : "the header has no Submit column",
                 .remedy = "`confc pull --history 30d` exports the right columns."});
  }

  Result<void> add_row(const Cells& values, int line) override { return jobs_.add(values, line); }
  Result<void> refuse(Error error, int line) override { return builder_.refuse(std::move(error), line); }
  int familiarity(std::size_t kind, std::string_view cell) const override {
    return jobs_.familiarity(kind, cell);
  }

  Result<void> end_rows() override {
    jobs_.finish();
    return {};
  }

  WorkloadBuilder& builder_;
  SacctJobs jobs_;
};

}  // namespace

bool is_sacct_header(std::string_view line) {
  return TableLayout::of_header(line, sacct_columns(), sacct_key).has_value();
}

std::unique_ptr<TextFormat> sacct_format(WorkloadBuilder& builder) {
  return std::make_unique<SacctTable>(builder);
}

}  // namespace confc
