#include "scheduler/workload/swf.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/jobs.h"

namespace confc {
namespace {

struct Swf {
  enum FieldIndex {
    job = 0,
    submit = 1,
    wait = 2,
    run_time = 3,
    used_processors = 4,
    asked_processors = 7,
    asked_time = 8,
    asked_kilobytes = 9,
    user = 11,
    preceding_job = 16,
    field_count = 18,
  };
};

using SwfFields = std::array<std::int64_t, Swf::field_count>;

Result<SwfFields> swf_fields(std::string_view line) {
  std::array<std::string_view, Swf::field_count> texts;
  std::size_t count = 0;
  for (const char *word = line.data(), *end = word + line.size(); word != end; ++count) {
    const char* after = std::find_if(word, end, is_space);
    if (count < texts.size()) texts[count] = {word, after};
    word = std::find_if_not(after, end, is_space);
  }
  if (count != texts.size()) return fail(fmt::format("the record has {}, not 18", counted(count, "field")));
  SwfFields fields{};
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const std::string_view text = texts[at];
    // Half of a log is this.
    if (text == "-1") {
      fields[at] = -1;
      continue;
    }
    double value = 0;
    const auto [rest, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem != std::errc() || rest != text.data() + text.size() || !(value >= -1 && value < 1e12))
      return fail(fmt::format("field {} is '{}', which is neither an amount nor -1", at + 1, text));
    fields[at] = static_cast<std::int64_t>(std::ceil(value));
  }
  return fields;
}

class SwfFormat : public LineFormat {
 public:
  explicit SwfFormat(WorkloadBuilder& builder) : builder_(builder) {}

 private:
  Result<void> add_line(std::string_view whole, int number) override {
    const std::string_view line = trim(whole);
    if (line.starts_with(';')) read_comment(trim(line.substr(1)));
    if (line.starts_with(';') || !is_job_line(line)) return {};
    const auto read = swf_fields(line);
    if (!read) return builder_.refuse(read.error(), number);
    const SwfFields& field = *read;
    const std::int64_t cpus =
        field[field[Swf::asked_processors] > 0 ? Swf::asked_processors : Swf::used_processors];
    if (cpus <= 0 && field[Swf::run_time] <= 0) {
      ++builder_.report.sizeless;
      return {};
    }
    if (cpus <= 0 || cpus > 2'000'000'000)
      return builder_.refuse({.cause = "the job has no usable number of processors"}, number);
    if (field[Swf::submit] < 0) return builder_.refuse({.cause = "the job has no submit time"}, number);
    return add_job(field, cpus, number);
  }

  void read_comment(std::string_view text) {
    constexpr std::string_view key = "UnixStartTime:";
    if (!istarts_with(text, key)) return;
    const auto time = parse_decimal(trim(text.substr(key.size())));
    if (time && *time < (std::uint64_t{1} << 40)) builder_.workload.epoch = static_cast<std::int64_t>(*time);
  }

  Result<void> add_job(const SwfFields& field, std::int64_t cpus, int line) {
    const fmt::format_int id(field[Swf::job]);
    WorkloadRecord record{.line = line,
                          .id = {id.data(), id.size()},
                          .job = {.submit = field[Swf::submit],
                                  .begin = field[Swf::submit],
                                  .kind = kind_of(cpus, field[Swf::asked_time], field[Swf::asked_kilobytes]),
                                  .owner = owner_of(field[Swf::user])}};
    WorkloadJob& job = record.job;
    const SimTime end_of_wait = job.submit + std::max<SimTime>(field[Swf::wait], 0);
    if (field[Swf::run_time] < 0) {
      job.cancel = end_of_wait;
      builder_.warn("a job without a run time is taken as cancelled after its wait", line);
    } else {
      job.runs = field[Swf::run_time];
      const bool never_started = job.runs == 0 && field[Swf::used_processors] <= 0;
      if (field[Swf::wait] >= 0 && !never_started) job.real_start = end_of_wait;
    }
    if (const auto preceding = numbers_.find(field[Swf::preceding_job]); preceding != numbers_.end())
      record.dependencies.all.push_back({Dependency::Condition::after_any, preceding->second});
    if (field[Swf::job] > 0) numbers_[field[Swf::job]] = builder_.workload.groups.size() + 1;
    return builder_.add(std::move(record));
  }

  std::uint32_t kind_of(std::int64_t cpus, std::int64_t seconds, std::int64_t kilobytes) {
    const std::int64_t minutes = (seconds + 59) / 60;
    const std::int64_t megabytes = (kilobytes + 1023) / 1024;
    const auto [kind, is_new] = kinds_.try_emplace({cpus, minutes, megabytes});
    if (!is_new) return kind->second;
    JobRequest request;
    request.leader().tasks = request.leader().min_cpus = static_cast<std::uint32_t>(cpus);
    if (minutes > 0) request.time_limit = minutes;
    if (megabytes > 0) request.leader().memory_per_cpu = megabytes;
    return kind->second = builder_.kind_of(request);
  }

  std::uint32_t owner_of(std::int64_t user) {
    const auto [owner, is_new] = owners_.try_emplace(user);
    if (is_new) owner->second = builder_.owner_of({.user = user < 0 ? "" : std::to_string(user)});
    return owner->second;
  }

  WorkloadBuilder& builder_;
  std::unordered_map<std::int64_t, std::uint64_t> numbers_;  // in the workload, by the job's own
  std::map<std::array<std::int64_t, 3>, std::uint32_t> kinds_;
  std::unordered_map<std::int64_t, std::uint32_t> owners_;
};

}  // namespace

std::unique_ptr<TextFormat> swf_format(WorkloadBuilder& builder) {
  return std::make_unique<SwfFormat>(builder);
}

}  // namespace confc
