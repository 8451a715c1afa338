#include "scheduler/workload/reader.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/array.h"
#include "scheduler/job/lines.h"

namespace confc {
namespace {

constexpr std::size_t bad_records_named = 20;
constexpr std::size_t most_distinct_warnings = 50;

SimTime seconds_or_never(const std::optional<std::uint64_t>& seconds) {
  return seconds ? static_cast<SimTime>(*seconds) : never;
}

// sacct gives times of day; the simulation begins with the first submission.
void count_from_first_submission(std::vector<WorkloadJob>& jobs) {
  const SimTime first = std::ranges::min(jobs, {}, &WorkloadJob::submit).submit;
  for (WorkloadJob& job : jobs) {
    job.submit -= first;
    job.begin -= first;
    if (job.cancel != never) job.cancel -= first;
  }
}

// Values are numbered in the order in which they first come.
template <typename Value>
std::uint32_t number_of(std::map<Value, std::uint32_t>& known, const Value& value) {
  return known.try_emplace(value, static_cast<std::uint32_t>(known.size())).first->second;
}

template <typename Value>
std::vector<Value> by_number(std::map<Value, std::uint32_t> known) {
  std::vector<Value> values(known.size());
  while (!known.empty()) {
    auto entry = known.extract(known.begin());
    values[entry.mapped()] = std::move(entry.key());
  }
  return values;
}

}  // namespace

WorkloadReader::WorkloadReader(const FileSystem& files, std::string path, const WorkloadOptions& options)
    : jobs_(files, options.release), path_(std::move(path)), options_(options) {}

Error WorkloadReader::here(Error error) const {
  if (error.file.empty()) {
    error.file = path_;
    error.line = line_;
  }
  return error;
}

Result<void> WorkloadReader::add(std::string_view text) {
  LineReader lines(text);
  while (const auto whole = lines.next()) {
    ++line_;
    const std::string_view line = trim(*whole);
    if (report_.format.empty() && whole->starts_with("#SBATCH")) {
      return fail(here({.cause = "this is a job script, not a workload",
                        .remedy = "Name it on a line of a jobs file, as in `at=0 runs=600 job.sh`."}));
    }
    if (!is_job_line(line) || (line.starts_with(';') && (swf_ || report_.format.empty()))) continue;
    if (report_.format.empty()) {
      if (auto known = detect_format(line); !known) return fail(here(known.error()));
      if (sacct_) continue;
    }
    auto added = add_line(line);
    if (added) continue;
    Error error = here(std::move(added.error()));
    if (!options_.skip_bad) {
      error.remedy +=
          error.remedy.empty() ? "--skip-bad goes on without it." : " --skip-bad goes on without it.";
      return fail(std::move(error));
    }
    if (report_.bad_count++ < bad_records_named) report_.first_bad.push_back(std::move(error));
    workload_.groups.emplace_back();  // later jobs keep their numbers
  }
  return {};
}

Result<void> WorkloadReader::detect_format(std::string_view line) {
  const std::string_view first_word = line.substr(0, line.find_first_of(" \t"));
  if (SacctFormat::is_header(line)) {
    report_.format = "sacct";
    return SacctFormat::from_header(line).map([&](SacctFormat format) { sacct_ = std::move(format); });
  }
  if (istarts_with(line, "JobID") || (!line.starts_with('-') && std::ranges::count(first_word, '|') > 0)) {
    return fail(Error{.cause = "this looks like sacct's output, but has no header with JobID between | signs",
                      .remedy = "Run sacct with --parsable2, and without --noheader."});
  }
  if (SwfFormat::is_record(line)) swf_.emplace();
  report_.format = swf_ ? "swf" : "jobs";
  return {};
}

Result<void> WorkloadReader::add_line(std::string_view line) {
  // The outputs of several sacct calls may be joined, each with its header.
  if (sacct_ && !is_digit(line[0]) && icontains(line, "submit") && SacctFormat::is_header(line)) {
    return detect_format(line);
  }
  auto record = read_record(line);
  if (!record) return fail(std::move(record.error()));
  if (*record) return add_record(**record);
  ++report_.steps;
  return {};
}

Result<std::optional<WorkloadRecord>> WorkloadReader::read_record(std::string_view line) {
  if (sacct_) return sacct_->read(line);
  if (swf_) return swf_->read(line, static_cast<std::uint32_t>(workload_.groups.size() + 1));
  GivenJob job = jobs_.from_line(path_, line_, line);
  if (!job.submission) return fail(std::move(job.submission.error()));
  if (job.submission->request.time_min) job.submission->warnings.emplace_back("--time-min is not modelled");
  return WorkloadRecord{.request = std::move(job.submission->request),
                        .submit = static_cast<SimTime>(job.timing.at),
                        .runs = seconds_or_never(job.timing.runs),
                        .cancel = seconds_or_never(job.timing.cancel),
                        .warnings = std::move(job.submission->warnings)};
}

Result<void> WorkloadReader::add_record(WorkloadRecord& record) {
  JobRequest& request = record.request;
  const bool expands =
      request.array &&
      highest_index(*request.array) < std::min<std::uint64_t>(options_.max_array_size, max_workload_jobs);
  const auto tasks = expands ? array_indices(*request.array) : std::vector<std::uint32_t>{0};
  if (workload_.jobs.size() + tasks.size() > max_workload_jobs) {
    return fail(fmt::format("the workload has more than {} jobs", max_workload_jobs));
  }
  for (const std::string& warning : record.warnings) warn(warning);
  if (record.id.empty()) record.id = std::to_string(workload_.groups.size() + 1);
  WorkloadJob job{.submit = record.submit,
                  .begin = record.submit + static_cast<SimTime>(request.begin),
                  .runs = record.runs,
                  .cancel = record.cancel,
                  .kind = kind_of(request),
                  .group = static_cast<std::uint32_t>(workload_.groups.size()),
                  .name = workload_.texts.add(request.name),
                  .owner = number_of(owners_, request.owner)};
  workload_.groups.push_back({.first = static_cast<JobIndex>(workload_.jobs.size()),
                              .count = static_cast<std::uint32_t>(tasks.size()),
                              .max_running = expands ? request.array->max_running : 0});
  if (!request.dependencies.all.empty()) {
    workload_.groups.back().dependencies = static_cast<std::uint32_t>(workload_.dependencies.size());
    workload_.dependencies.push_back(std::move(request.dependencies));
  }
  for (const std::uint32_t task : tasks) {
    job.id = workload_.texts.add(expands ? fmt::format("{}_{}", record.id, task) : record.id);
    workload_.jobs.push_back(job);
  }
  return {};
}

std::uint32_t WorkloadReader::kind_of(const JobRequest& request) {
  const JobKind kind{
      .components = number_of(components_, request.components),
      .time_limit = request.time_limit,
      .highest_index = request.array ? std::optional(highest_index(*request.array)) : std::nullopt,
      .nice = request.nice,
      .hold = request.hold,
      .requeue = request.requeue,
      .reservation = request.reservation,
      .priority = request.priority,
      .later_terms = request.later_terms};
  return number_of(kinds_, kind);
}

void WorkloadReader::warn(const std::string& text) {
  auto& warnings = report_.warnings;
  auto known = std::ranges::find(warnings, text, &WorkloadWarning::text);
  if (known == warnings.end() && warnings.size() <= most_distinct_warnings) {
    const bool is_full = warnings.size() == most_distinct_warnings;
    warnings.push_back({is_full ? "there are further warnings" : text, line_});
    known = warnings.end();
  }
  ++(known == warnings.end() ? warnings.back() : *known).count;
}

Result<ReadWorkload> WorkloadReader::finish() {
  if (workload_.jobs.empty() && !report_.first_bad.empty()) {
    Error error = report_.first_bad.front();
    error.remedy = "No record of the file could be read.";
    return fail(std::move(error));
  }
  if (sacct_ && !workload_.jobs.empty()) count_from_first_submission(workload_.jobs);
  workload_.components = by_number(std::move(components_));
  workload_.owners = by_number(std::move(owners_));
  workload_.kinds = by_number(std::move(kinds_));
  return ReadWorkload{std::move(workload_), std::move(report_)};
}

}  // namespace confc
