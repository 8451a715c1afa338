#include "live/job.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "live/listing.h"

namespace confc::live {
namespace {

// Only --format has the excluded nodes on every release, and only --Format the columns of a request.
constexpr std::array job_columns{"%A", "%i", "%u", "%j", "%T", "%r", "%P", "%N", "%n",
                                 "%x", "%v", "%a", "%q", "%W", "%V", "%S", "%e", "%l"};
constexpr std::array request_columns{"JobID",     "NumNodes",      "NumTasks",     "cpus-per-task",
                                     "MinMemory", "tres-per-node", "tres-per-job", "Feature"};

JobState state_named(std::string_view word) {
  constexpr std::array endings{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "OUT_OF_MEMORY",
                               "PREEMPTED", "REVOKED",   "STAGE_OUT", "TIMEOUT"};
  if (word.ends_with("_HOLD") || word == "SPECIAL_EXIT") return JobState::held;
  if (word == "PENDING" || word.starts_with("REQUEUE") || word == "EXPEDITING") return JobState::pending;
  if (word == "CONFIGURING") return JobState::configuring;
  if (word == "COMPLETING") return JobState::completing;
  if (word == "FAILED") return JobState::failed;
  if (word == "NODE_FAIL") return JobState::node_fail;
  return std::ranges::count(endings, word) != 0 ? JobState::ended : JobState::running;
}

LiveJob job_of(std::span<const std::string_view> row) {
  const auto cell = [&](std::size_t column) { return std::string(row[column]); };
  const auto time = [&](std::size_t column) { return parse_decimal(row[column]).value_or(0); };
  const auto partitions = split(row[6]);
  return {.id = cell(0),
          .shown_id = cell(1),
          .user = cell(2),
          .name = cell(3),
          .state = job_state(row[4], !row[7].empty()),
          .state_name = cell(4),
          .reason = cell(5),
          .partitions = {partitions.begin(), partitions.end()},
          .nodes = cell(7),
          .required_nodes = cell(8),
          .excluded_nodes = cell(9),
          .reservation = cell(10),
          .account = cell(11),
          .qos = cell(12),
          .licenses = cell(13),
          .submit_time = time(14),
          .start_time = time(15),
          .end_time = time(16),
          .time_limit = row[17].empty() ? std::nullopt : parse_minutes(row[17])};
}

LiveRequest request_of(std::span<const std::string_view> row) {
  const auto nodes = split(row[1], "-");
  const auto memory = parse_decimal(row[4].substr(0, row[4].find('M')));
  return {.min_nodes = nodes.empty() ? std::nullopt : parse_decimal(nodes.front()),
          .max_nodes = nodes.size() < 2 ? std::nullopt : parse_decimal(nodes.back()),
          .tasks = parse_decimal(row[2]),
          .cpus_per_task = parse_decimal(row[3]),
          .memory = memory == 0U ? std::nullopt : memory,
          .gres_per_node = gres_in(row[5]),
          .gres_per_job = gres_in(row[6]),
          .constraint = std::string(row[7])};
}

}  // namespace

// A job that runs goes on running when its reservation is gone, though Slurm calls it held.
JobState job_state(std::string_view word, bool has_nodes) {
  return word == "RESV_DEL_HOLD" && has_nodes ? JobState::running : state_named(word);
}

std::vector<GresCount> gres_in(std::string_view list) {
  std::vector<GresCount> found;
  for (std::string_view item : split(list)) {
    if (item.starts_with("gres:") || item.starts_with("gres/")) {
      item.remove_prefix(5);
    } else if (item.find('=') != std::string_view::npos) {
      continue;
    }
    auto parts = split(item, ":=");
    if (parts.empty()) continue;
    GresCount& gres = found.emplace_back(GresCount{.name = std::string(parts[0])});
    if (const auto count = parts.size() > 1 ? parse_number(parts.back()) : std::nullopt) {
      gres.count = *count;
      parts.pop_back();
    }
    if (parts.size() > 1) gres.type = parts[1];
  }
  return found;
}

// When Slurm holds a job, the reason is a phrase such as "launch failed requeued held".
bool LiveJob::stuck() const {
  return state == JobState::held ||
         (pending() && (icontains(reason, "held") || reason.ends_with("NeverSatisfied")));
}

// "41_[1-9:2,12%4]"
std::optional<std::uint64_t> LiveJob::tasks() const {
  const std::size_t open = shown_id.find("_[");
  if (open == std::string::npos) return 1;
  std::string_view list = std::string_view(shown_id).substr(open + 2);
  list = list.substr(0, list.find_first_of("%]"));
  if (!shown_id.ends_with(']')) return std::nullopt;
  std::uint64_t count = 0;
  for (const std::string_view range : split(list)) {
    const auto parts = split(range, "-:");
    const auto number = [&](std::size_t i) {
      return i < parts.size() ? parse_decimal(parts[i]) : std::nullopt;
    };
    const auto first = number(0);
    const auto last = number(parts.size() == 1 ? 0 : 1);
    const auto step = parts.size() == 3 ? number(2) : 1;
    if (!first || !last || *last < *first || step.value_or(0) == 0) return std::nullopt;
    count += (*last - *first) / *step + 1;
  }
  return count;
}

const LivePriority* LiveJob::priority_in(std::string_view partition) const {
  const auto found = std::ranges::find(priorities, partition, &LivePriority::partition);
  return found == priorities.end() ? nullptr : &*found;
}

std::string job_format(std::string_view mark) {
  return fmt::format("--format={}{}", fmt::join(job_columns, mark), mark);
}

std::string request_format(std::string_view mark) {
  return fmt::format("--Format={}:{}", fmt::join(request_columns, fmt::format(":{},", mark)), mark);
}

Result<std::vector<LiveJob>> read_jobs(std::string_view text, std::string_view mark) {
  std::vector<LiveJob> jobs;
  const auto read = read_rows(text, mark, job_columns.size(), [&](auto row) { jobs.push_back(job_of(row)); });
  if (!read) return fail(read.error());
  return jobs;
}

Result<void> add_requests(std::vector<LiveJob>& jobs, std::string_view text, std::string_view mark) {
  std::unordered_map<std::string_view, LiveJob*> by_id;
  for (LiveJob& job : jobs) by_id.emplace(job.id, &job);
  return read_rows(text, mark, request_columns.size(), [&](auto row) {
    if (const auto found = by_id.find(row[0]); found != by_id.end()) found->second->request = request_of(row);
  });
}

}  // namespace confc::live
