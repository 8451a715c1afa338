#include "scheduler/workload/reader.h"

#include <algorithm>
#include <utility>

#include "compiler/source/text.h"
#include "scheduler/job/jobs.h"
#include "scheduler/job/lines.h"
#include "scheduler/workload/builder.h"
#include "scheduler/workload/jobs_file.h"
#include "scheduler/workload/sacct.h"
#include "scheduler/workload/sacct_json.h"
#include "scheduler/workload/swf.h"

namespace confc {
namespace {

constexpr std::size_t opening_bytes = std::size_t{64} << 10;
constexpr int most_title_lines = 30;

enum class WorkloadKind { jobs, swf, sacct, sacct_json };

bool has_sacct_header(std::string_view opening) {
  LineReader lines(opening);
  for (int titles = 0; titles <= most_title_lines;) {
    const auto line = lines.next();
    if (!line) break;
    if (is_sacct_header(*line)) return true;
    if (is_job_line(*line)) ++titles;
  }
  return false;
}

Result<WorkloadKind> kind_of_workload(std::string_view opening) {
  if (has_sacct_header(opening)) return WorkloadKind::sacct;
  LineReader lines(opening);
  while (const auto whole = lines.next()) {
    const std::string_view line = trim(*whole);
    if (whole->starts_with("#SBATCH")) {
      return fail({.cause = "this is a job script, not a workload",
                   .line = lines.number(),
                   .remedy = "Name it on a line of a jobs file, as in `at=0 runs=600 job.sh`."});
    }
    if (!is_job_line(line)) continue;
    const std::string_view first_word = line.substr(0, line.find_first_of(" \t"));
    if (line.starts_with('{') || line.starts_with('[')) return WorkloadKind::sacct_json;
    if (line.starts_with(';') || parse_decimal(first_word)) return WorkloadKind::swf;
    if (istarts_with(line, "JobID") || (!line.starts_with('-') && std::ranges::count(first_word, '|') > 0)) {
      return fail({.cause = "this looks like sacct's output, but has no header with JobID and Submit",
                   .line = lines.number(),
                   .remedy = "Run sacct with --parsable2, and without --noheader."});
    }
    break;
  }
  return WorkloadKind::jobs;
}

}  // namespace

WorkloadReader::WorkloadReader(const FileSystem& files, std::string path, const WorkloadOptions& options)
    : files_(files),
      path_(std::move(path)),
      text_(path_, [this](std::string_view text) { return add_text(text); }),
      builder_(std::make_unique<WorkloadBuilder>(path_, options)) {}

WorkloadReader::~WorkloadReader() = default;

Error WorkloadReader::here(Error error) const {
  if (error.file.empty()) error.file = path_;
  return error;
}

Result<void> WorkloadReader::add(std::string_view bytes) {
  return text_.add(bytes).map_error([&](const Error& error) { return here(error); });
}

Result<void> WorkloadReader::add_text(std::string_view text) {
  if (format_) return format_->add(text);
  opening_ += text;
  return opening_.size() < opening_bytes ? Result<void>() : begin();
}

Result<void> WorkloadReader::begin() {
  const auto kind = kind_of_workload(opening_);
  if (!kind) return fail(kind.error());
  builder_->report.format = *kind == WorkloadKind::jobs  ? "jobs"
                            : *kind == WorkloadKind::swf ? "swf"
                                                         : "sacct";
  builder_->workload.is_history = *kind != WorkloadKind::jobs;
  format_ = *kind == WorkloadKind::jobs    ? jobs_file_format(*builder_, files_, path_)
            : *kind == WorkloadKind::swf   ? swf_format(*builder_)
            : *kind == WorkloadKind::sacct ? sacct_format(*builder_)
                                           : sacct_json_format(*builder_);
  return format_->add(std::exchange(opening_, {}));
}

Result<ReadWorkload> WorkloadReader::finish() {
  auto read = text_.finish()
                  .and_then([&] { return format_ ? Result<void>() : begin(); })
                  .and_then([&] { return format_->finish(); })
                  .and_then([&] { return builder_->finish(); });
  if (!read) return fail(here(read.error()));
  Workload& workload = read->workload;
  if (const auto warm_up = builder_->options.warm_up; warm_up > 0 && !workload.jobs.empty()) {
    const SimTime first = std::ranges::min(workload.jobs, {}, &WorkloadJob::submit).submit;
    workload.counts_from = std::max(workload.counts_from, first) + *warm_up;
  }
  return read;
}

}  // namespace confc
