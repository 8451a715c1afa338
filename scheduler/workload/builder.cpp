#include "scheduler/workload/builder.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "scheduler/job/array.h"

namespace confc {
namespace {

constexpr std::size_t bad_records_named = 20;
constexpr std::size_t most_distinct_warnings = 50;

// Values are numbered in the order in which they first come.
template <typename Numbers>
std::uint32_t number_of(Numbers& known, const typename Numbers::key_type& value) {
  return known.try_emplace(value, static_cast<std::uint32_t>(known.size())).first->second;
}

template <typename Numbers>
auto by_number(Numbers known) {
  std::vector<typename Numbers::key_type> values(known.size());
  while (!known.empty()) {
    auto entry = known.extract(known.begin());
    values[entry.mapped()] = std::move(entry.key());
  }
  return values;
}

}  // namespace

WorkloadBuilder::WorkloadBuilder(std::string path, const WorkloadOptions& given)
    : options(given), path_(std::move(path)) {}

std::uint32_t WorkloadBuilder::kind_of(const JobRequest& request) {
  const JobKind kind{
      .components = number_of(components_, request.components),
      .time_limit = request.time_limit,
      .time_min = request.time_min,
      .highest_index = request.array ? std::optional(highest_index(*request.array)) : std::nullopt,
      .nice = request.nice,
      .hold = request.hold,
      .requeue = request.requeue,
      .reservation = request.reservation,
      .priority = request.priority,
      .later_terms = request.later_terms};
  return number_of(kinds_, kind);
}

std::uint32_t WorkloadBuilder::owner_of(const JobOwner& owner) { return number_of(owners_, owner); }

Result<void> WorkloadBuilder::add(WorkloadRecord record) {
  const bool expands = record.array && highest_index(*record.array) <
                                           std::min<std::uint64_t>(options.max_array_size, max_workload_jobs);
  const auto tasks = expands ? array_indices(*record.array) : std::vector<std::uint32_t>();
  const std::size_t count = expands ? tasks.size() : 1;
  if (workload.jobs.size() + count > max_workload_jobs) {
    return fail(
        {.cause = fmt::format("the workload has more than {} jobs", max_workload_jobs), .line = record.line});
  }
  const fmt::format_int number(workload.groups.size() + 1);
  const std::string_view id = record.id.empty() ? std::string_view(number.data(), number.size()) : record.id;
  WorkloadJob& job = record.job;
  job.group = static_cast<std::uint32_t>(workload.groups.size());
  job.name = workload.texts.add(record.name);
  workload.groups.push_back({.first = static_cast<JobIndex>(workload.jobs.size()),
                             .count = static_cast<std::uint32_t>(count),
                             .max_running = expands ? record.array->max_running : 0});
  if (!record.dependencies.all.empty()) {
    workload.groups.back().dependencies = static_cast<std::uint32_t>(workload.dependencies.size());
    workload.dependencies.push_back(std::move(record.dependencies));
  }
  for (std::size_t task = 0; task < count; ++task) {
    job.id = expands ? workload.texts.add(fmt::format("{}_{}", id, tasks[task])) : workload.texts.add(id);
    workload.jobs.push_back(job);
  }
  return {};
}

Result<void> WorkloadBuilder::refuse(Error error, int line) {
  if (error.file.empty()) {
    error.file = path_;
    error.line = line;
  }
  if (!options.skip_bad) {
    error.remedy += error.remedy.empty() ? "" : " ";
    error.remedy += "--skip-bad goes on without it.";
    return fail(std::move(error));
  }
  if (report.bad_count++ < bad_records_named) report.first_bad.push_back(std::move(error));
  workload.groups.emplace_back();  // later jobs keep their numbers
  return {};
}

void WorkloadBuilder::warn(std::string_view text, int line) {
  auto& warnings = report.warnings;
  auto known = std::ranges::find(warnings, text, &WorkloadWarning::text);
  if (known == warnings.end() && warnings.size() <= most_distinct_warnings) {
    const bool is_full = warnings.size() == most_distinct_warnings;
    warnings.push_back({std::string(is_full ? "there are further warnings" : text), line});
    known = warnings.end();
  }
  ++(known == warnings.end() ? warnings.back() : *known).count;
}

Result<ReadWorkload> WorkloadBuilder::finish() {
  if (workload.jobs.empty() && !report.first_bad.empty()) {
    Error error = report.first_bad.front();
    error.remedy = "No record of the file could be read.";
    return fail(std::move(error));
  }
  workload.components = by_number(std::move(components_));
  workload.owners = by_number(std::move(owners_));
  workload.kinds = by_number(std::move(kinds_));
  return ReadWorkload{std::move(workload), std::move(report)};
}

}  // namespace confc
