#include "scheduler/workload/sacct_json.h"

#include <array>
#include <initializer_list>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "compiler/source/text.h"
#include "scheduler/workload/sacct_jobs.h"

namespace confc {
namespace {

using SacctJson = nlohmann::json;
using JsonPath = std::initializer_list<const char*>;

constexpr int deepest_json = 64;
constexpr std::uint64_t slurm_no_value = 0xfffffffe;

const SacctJson& member_at(const SacctJson& object, JsonPath path) {
  static const SacctJson none;
  const SacctJson* value = &object;
  for (const char* key : path) {
    const auto found = value->find(key);
    if (found == value->end()) return none;
    value = &*found;
  }
  return *value;
}

// A string, or the first of a list of them.
std::string text_at(const SacctJson& object, JsonPath path) {
  const SacctJson& value = member_at(object, path);
  const SacctJson& first = value.is_array() && !value.empty() ? value.front() : value;
  return first.is_string() ? first.get<std::string>() : "";
}

// From 23.02 on, a number that may be unset is {"set": true, "infinite": false, "number": 5}.
std::optional<std::uint64_t> number_at(const SacctJson& object, JsonPath path) {
  const SacctJson& value = member_at(object, path);
  if (member_at(value, {"set"}) == false || member_at(value, {"infinite"}) == true) return std::nullopt;
  const SacctJson& number = value.is_object() ? member_at(value, {"number"}) : value;
  if (!number.is_number_unsigned() || number == slurm_no_value || number == slurm_no_value + 1)
    return std::nullopt;
  return number.get<std::uint64_t>();
}

std::string positive_at(const SacctJson& object, JsonPath path) {
  const auto number = number_at(object, path);
  return number > 0U ? std::to_string(*number) : "";
}

std::string tres_at(const SacctJson& job, const char* which) {
  std::string text;
  for (const SacctJson& item : member_at(job, {"tres", which})) {
    const std::string name = text_at(item, {"name"});
    text += fmt::format("{}{}{}={},", text_at(item, {"type"}), name.empty() ? "" : "/", name,
                        number_at(item, {"count"}).value_or(0));
  }
  return text;
}

// The database keeps the waiting tasks of an array as a mask: 0x1E is 1,2,3,4.
std::string task_list(std::string_view text) {
  if (!text.starts_with("0x")) return std::string(text);
  std::vector<std::string> tasks;
  const std::string digits = to_lower(text.substr(2));
  for (std::size_t task = 0; task < 4 * digits.size(); ++task) {
    const std::size_t digit = std::string_view("0123456789abcdef").find(digits[digits.size() - 1 - task / 4]);
    if (digit == std::string_view::npos) return std::string(text);
    if (((digit >> task % 4) & 1U) != 0) tasks.push_back(std::to_string(task));
  }
  return join(tasks);
}

// As sacct's table has it.
std::string job_id_of(const SacctJson& job) {
  if (const std::string array = positive_at(job, {"array", "job_id"}); !array.empty()) {
    const std::string tasks = task_list(text_at(job, {"array", "task"}));
    const std::string most = positive_at(job, {"array", "limits", "max", "running", "tasks"});
    const bool adds_limit = !most.empty() && tasks.find('%') == std::string::npos;
    if (!tasks.empty()) return fmt::format("{}_[{}{}]", array, tasks, adds_limit ? "%" + most : "");
    if (const auto task = number_at(job, {"array", "task_id"})) return fmt::format("{}_{}", array, *task);
  }
  const std::string leader = positive_at(job, {"het", "job_id"});
  if (leader.empty()) return positive_at(job, {"job_id"});
  return fmt::format("{}+{}", leader, number_at(job, {"het", "job_offset"}).value_or(0));
}

std::array<std::string, Sacct::column_count> columns_of(const SacctJson& job) {
  std::array<std::string, Sacct::column_count> row;
  row[Sacct::job_id] = job_id_of(job);
  row[Sacct::job_name] = text_at(job, {"name"});
  row[Sacct::state] = text_at(job, {"state", "current"});
  row[Sacct::submit] = positive_at(job, {"time", "submission"});
  row[Sacct::eligible] =
      positive_at(job, {"time", member_at(job, {"time"}).contains("eligible") ? "eligible" : "submission"});
  row[Sacct::start] = positive_at(job, {"time", "start"});
  row[Sacct::end] = positive_at(job, {"time", "end"});
  row[Sacct::elapsed_raw] = positive_at(job, {"time", "elapsed"});
  row[Sacct::user] = text_at(job, {"user"});
  row[Sacct::account] = text_at(job, {"account"});
  row[Sacct::qos] = text_at(job, {"qos"});
  row[Sacct::partition] = text_at(job, {"partition"});
  row[Sacct::reservation] = text_at(job, {"reservation", "name"});
  row[Sacct::constraints] = text_at(job, {"constraints"});
  row[Sacct::exclusive] = text_at(job, {"exclusive"});
  row[Sacct::time_limit_raw] = member_at(job, {"time", "limit", "infinite"}) == true
                                   ? "UNLIMITED"
                                   : positive_at(job, {"time", "limit"});
  row[Sacct::alloc_nodes] = positive_at(job, {"allocation_nodes"});
  row[Sacct::req_cpus] = positive_at(job, {"required", "CPUs"});
  row[Sacct::req_tres] = tres_at(job, "requested");
  row[Sacct::alloc_tres] = tres_at(job, "allocated");
  return row;
}

// A month of jobs is gigabytes of JSON, so only the brackets are followed here, and each job is parsed alone.
class SacctJsonFormat : public TextFormat {
 public:
  explicit SacctJsonFormat(WorkloadBuilder& builder) : builder_(builder), jobs_(builder) {}

  Result<void> add(std::string_view text) override {
    for (const char c : text) {
      if (c == '\n') ++line_;
      if (!in_string_ && is_space(c)) continue;
      if (job_line_ != 0) job_ += c;
      if (in_string_) {
        follow_string(c);
      } else if (c == '"') {
        in_string_ = true;
        word_.clear();
      } else if (c == '{' || c == '[') {
        if (auto opened = open(c); !opened) return opened;
      } else if (c == '}' || c == ']') {
        if (auto closed = close(); !closed) return closed;
      }
    }
    if (job_.size() > max_file_bytes)
      return fail({.cause = "a job is larger than 64 MiB", .line = job_line_});
    return {};
  }

  Result<void> finish() override {
    if (depth_ != 0 || in_string_) return fail({.cause = "the JSON is cut short", .line = line_});
    if (!has_list_)
      return fail(
          {.cause = "the JSON has no list of jobs", .remedy = "Save all that `sacct --json` prints."});
    jobs_.finish();
    return {};
  }

 private:
  void follow_string(char c) {
    in_string_ = is_escaped_ || c != '"';
    is_escaped_ = !is_escaped_ && c == '\\';
    if (in_string_ && depth_ == 1 && word_.size() <= list_key.size()) word_ += c;
  }

  Result<void> open(char bracket) {
    if (++depth_ > deepest_json) return fail({.cause = "the JSON is nested too deeply", .line = line_});
    if (list_depth_ == 0 && bracket == '[' && (depth_ == 1 || (depth_ == 2 && word_ == list_key))) {
      list_depth_ = depth_;
      has_list_ = true;
    } else if (list_depth_ != 0 && depth_ == list_depth_ + 1) {
      job_ = bracket;
      job_line_ = line_;
    }
    return {};
  }

  Result<void> close() {
    if (depth_ == 0) return fail({.cause = "the JSON closes a bracket that is not open", .line = line_});
    if (depth_-- == list_depth_) list_depth_ = 0;
    return job_line_ != 0 && depth_ == list_depth_ ? add_job(std::exchange(job_line_, 0)) : Result<void>();
  }

  Result<void> add_job(int line) {
    // Slurm passes on whatever bytes a job's name has.
    const SacctJson job = SacctJson::parse(printable(job_), nullptr, false);
    if (!job.is_object()) return builder_.refuse({.cause = "the job is not a JSON object"}, line);
    if (!job.contains("time"))
      return builder_.refuse({.cause = "the job has no `time`, as those of `sacct --json` have"}, line);
    builder_.report.steps += member_at(job, {"steps"}).size();
    const auto row = columns_of(job);
    return jobs_.add(Cells(row.begin(), row.end()), line);
  }

  static constexpr std::string_view list_key = "jobs";

  WorkloadBuilder& builder_;
  SacctJobs jobs_;
  std::string job_;
  std::string word_;  // the beginning of the last string of the outermost object
  int line_ = 1;
  int job_line_ = 0;  // 0 between jobs
  int depth_ = 0;
  int list_depth_ = 0;  // 0 outside the list of jobs
  bool has_list_ = false;
  bool in_string_ = false;
  bool is_escaped_ = false;
};

}  // namespace

std::unique_ptr<TextFormat> sacct_json_format(WorkloadBuilder& builder) {
  return std::make_unique<SacctJsonFormat>(builder);
}

}  // namespace confc
