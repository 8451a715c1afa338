#include "scheduler/workload/sacct_jobs.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/model.h"
#include "compiler/model/cluster.h"
#include "compiler/source/text.h"
#include "scheduler/job/array.h"
#include "scheduler/workload/cells.h"
#include "scheduler/workload/history.h"

namespace confc {
namespace {

constexpr std::string_view between_names = ",|&*[]()";

// Those of an id such as 7_[1-4%2].
std::optional<JobArray> waiting_tasks(SacctRow& row, std::string_view id) {
  const std::size_t open = id.find("_[");
  if (open == std::string_view::npos) return std::nullopt;
  // sacct cuts a long list of tasks short, unless SLURM_BITSTR_LEN is 0.
  if (!id.ends_with(']') || id.find("...") != std::string_view::npos) {
    row.problem = Error{.cause = fmt::format("the list of tasks in '{}' is cut short", id),
                        .remedy = "Run sacct with SLURM_BITSTR_LEN=0."};
    return std::nullopt;
  }
  return row.checked(Sacct::job_id, id.substr(open + 2, id.size() - open - 3), parse_array);
}

// A job that has run for `elapsed` so far will run on, and nobody knows for how long.
SimTime run_time_to_come(SimTime elapsed, std::optional<std::uint64_t> minutes) {
  const SimTime limit = limit_seconds(minutes.value_or(unlimited));
  return limit == never ? 2 * elapsed : limit >= elapsed ? never : elapsed;
}

}  // namespace

SacctJobs::SacctJobs(WorkloadBuilder& builder) : builder_(builder) {
  const Cluster* cluster = builder.options.cluster;
  if (!cluster) return;
  for (const Partition& partition : cluster->partitions) learn(Sacct::partition, partition.name);
  for (const NodeGroup& group : cluster->groups)
    names_[Sacct::constraints].insert(group.features.begin(), group.features.end());
  if (!cluster->accounting) return;
  for (const accounting::User& user : cluster->accounting->users) learn(Sacct::user, user.name);
  for (const accounting::Account& account : cluster->accounting->accounts)
    learn(Sacct::account, account.name);
  for (const accounting::Qos& qos : cluster->accounting->qos) learn(Sacct::qos, qos.name);
}

void SacctJobs::learn(Sacct::Column column, std::string_view cell) {
  for (const std::string_view name : split(cell, between_names)) names_[column].emplace(name);
}

int SacctJobs::familiarity(std::size_t column, std::string_view cell) const {
  if (column >= names_.size() || names_[column].empty()) return 0;
  return static_cast<int>(std::ranges::count_if(
      split(cell, between_names), [&](std::string_view name) { return names_[column].contains(name); }));
}

SacctJobs::Course SacctJobs::course_of(SacctRow& row) {
  const auto time_in = [&](Sacct::Column column) {
    return row.value(
        {column}, [&](std::string_view text) { return parse_timestamp(text, builder_.options.utc_offset); });
  };
  const auto submit = time_in(Sacct::submit);
  const auto eligible = time_in(Sacct::eligible);
  const auto start = time_in(Sacct::start);
  const auto end = time_in(Sacct::end);
  auto elapsed = row.value({Sacct::elapsed}, parse_elapsed);
  if (!elapsed) {
    const auto seconds =
        row.value({Sacct::elapsed_raw}, [](std::string_view text) { return parse_timestamp(text, 0); });
    elapsed = seconds ? seconds : start && end ? std::optional(*end - *start) : std::nullopt;
  }
  if (!row.problem && !submit) row.problem = Error{.cause = "the job has no submit time"};
  if (!row.problem && elapsed && *elapsed < 0) row.problem = Error{.cause = "the job ends before it starts"};
  if (row.problem) return {};

  const std::string_view state = row.text({Sacct::state});
  const bool is_cancelled = istarts_with(state, "CANCELLED");
  // Older releases give a job that was cancelled while it waited a start time equal to its end.
  const bool only_waited = (is_cancelled || istarts_with(state, "PENDING")) && elapsed.value_or(0) == 0;
  Course course{.job = {.submit = *submit, .begin = std::max(*submit, eligible.value_or(0))}};
  course.is_running = istarts_with(state, "RUNNING") || istarts_with(state, "SUSPENDED") ||
                      (state.empty() && start && !end && row.has_column(Sacct::end));
  course.has_started =
      course.is_running || elapsed > 0 || (elapsed && !only_waited && (start || !state.empty()));
  course.is_held = !course.has_started && !eligible && row.has_column(Sacct::eligible);
  std::optional<SimTime> ended = end;
  if (course.has_started) {
    course.job.runs = elapsed.value_or(0);
    if (start) course.job.real_start = std::max(*start, *submit);
    if (start && !end) ended = *start + course.job.runs;
  } else if (end || is_cancelled) {
    course.job.cancel = std::max(end.value_or(0), *submit);
  }
  const bool is_unfinished = course.is_running || (!course.has_started && course.job.cancel == never);
  has_unfinished_ |= is_unfinished;
  if (ended && !is_unfinished) first_end_ = std::min(first_end_, *ended);
  last_moment_ = std::max({last_moment_, *submit, ended.value_or(0)});
  return course;
}

std::string_view SacctJobs::key_of(const SacctRow& row, std::size_t first, std::size_t end) {
  key_.clear();
  for (std::size_t column = first; column < end; ++column)
    (key_ += row.raw(static_cast<Sacct::Column>(column))) += '\0';
  return key_;
}

JobRequest SacctJobs::request_of(SacctRow& row, const Course& course) {
  JobRequest request = row.request(course.has_started, builder_.options.cluster);
  request.hold = course.is_held;
  return request;
}

SacctJobs::KnownKind SacctJobs::kind_of(SacctRow& row, const Course& course, const JobArray* array) {
  key_of(row, Sacct::partition, Sacct::column_count);
  key_ += course.has_started ? 's' : course.is_held ? 'h' : 'w';
  if (const KnownKind* known = array ? nullptr : kinds_.find(key_)) return *known;
  JobRequest request = request_of(row, course);
  if (row.problem) return {};
  if (array) request.array = *array;
  for (const Sacct::Column column : {Sacct::partition, Sacct::constraints}) learn(column, row.text({column}));
  const KnownKind kind{builder_.kind_of(request), request.time_limit, row.lacks_cpus};
  return array ? kind : kinds_.keep(key_, kind);
}

std::uint32_t SacctJobs::owner_of(const SacctRow& row) {
  const std::string_view key = key_of(row, Sacct::user, Sacct::partition);
  if (const std::uint32_t* known = owners_.find(key)) return *known;
  for (const Sacct::Column column : {Sacct::user, Sacct::account, Sacct::qos})
    learn(column, row.text({column}));
  return owners_.keep(key, builder_.owner_of(row.owner()));
}

Result<void> SacctJobs::add(const Cells& values, int line) {
  SacctRow row(values);
  const std::string_view id = row.text({Sacct::job_id, Sacct::job_id_raw});
  if (id.empty() || !is_digit(id[0]))
    return builder_.refuse({.cause = fmt::format("'{}' is not a job id", id)}, line);
  if (id.find('.') != std::string_view::npos && id.find('[') == std::string_view::npos) {
    ++builder_.report.steps;
    return {};
  }
  const std::optional<JobArray> tasks = waiting_tasks(row, id);
  const JobArray* array = tasks ? &*tasks : nullptr;
  Course course = course_of(row);
  const KnownKind kind = row.problem ? KnownKind() : kind_of(row, course, array);
  if (row.problem) return builder_.refuse(std::move(*row.problem), line);

  WorkloadJob& job = course.job;
  if (kind.lacks_cpus) builder_.warn("a job without a number of CPUs is given one on each node", line);
  if (course.is_running) {
    job.runs = run_time_to_come(job.runs, kind.time_limit);
    builder_.warn(job.runs == never
                      ? "a job that is still running is taken to run for its whole time limit"
                      : "a job that is still running, with no time limit ahead, is taken to be half done",
                  line);
  } else if (!course.has_started && !course.is_held && job.cancel == never) {
    builder_.warn("a job without a run time is taken to run for its whole time limit", line);
  }
  if (add_component(row, course, id)) return {};
  job.kind = kind.kind;
  job.owner = owner_of(row);
  return builder_.add({.line = line,
                       .id = id.substr(0, id.find("_[")),
                       .name = row.raw(Sacct::job_name),
                       .job = job,
                       .array = array});
}

// The first row of 7+0, 7+1 and so on stands for the whole job. Returns whether this is a later one.
bool SacctJobs::add_component(SacctRow& row, const Course& course, std::string_view id) {
  const std::size_t plus = id.find('+');
  const auto offset = plus == std::string_view::npos ? std::nullopt : parse_decimal(id.substr(plus + 1));
  if (!offset) return false;
  const auto [job, is_new] = heterogeneous_.try_emplace(std::string(id.substr(0, plus)));
  if (is_new) job->second.group = static_cast<std::uint32_t>(builder_.workload.groups.size());
  Component component{request_of(row, course), course.job.runs, std::string(id),
                      std::string(row.raw(Sacct::job_name))};
  component.request.owner = row.owner();
  if (!job->second.components.insert_or_assign(*offset, std::move(component)).second)
    ++builder_.report.repeated;
  return !is_new;
}

void SacctJobs::join_components(HeterogeneousJob& job) {
  Workload& workload = builder_.workload;
  WorkloadJob& whole = workload.jobs[workload.groups[job.group].first];
  const Component leader = std::move(job.components.extract(job.components.begin()).mapped());
  JobRequest request = leader.request;
  whole.runs = leader.runs;
  for (const auto& [offset, part] : job.components) {
    workload.parts.push_back({job.group, static_cast<std::uint32_t>(request.components.size()),
                              workload.texts.add(part.id), workload.texts.add(part.name)});
    request.components.push_back(part.request.leader());
    request.later_terms.push_back({.time_limit = part.request.time_limit,
                                   .owner = part.request.owner,
                                   .reservation = part.request.reservation});
    whole.runs = std::max(whole.runs, part.runs);
  }
  whole.id = workload.texts.add(leader.id);
  whole.name = workload.texts.add(leader.name);
  whole.kind = builder_.kind_of(request);
  whole.owner = builder_.owner_of(request.owner);
}

void SacctJobs::finish() {
  Workload& workload = builder_.workload;
  if (workload.jobs.empty()) return;
  for (auto& [number, job] : heterogeneous_) join_components(job);
  std::ranges::stable_sort(workload.parts, {}, &JobPart::group);
  builder_.report.repeated += drop_repeated_jobs(workload);
  const SimTime epoch = count_from_first_submission(workload);
  if (has_unfinished_) workload.counts_until = last_moment_ - epoch;
  if (first_end_ != never && builder_.options.warm_up != 0)
    set_apart_older_jobs(workload, first_end_ - epoch);
}

}  // namespace confc
