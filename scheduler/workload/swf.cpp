#include "scheduler/workload/swf.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "compiler/source/text.h"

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

}  // namespace

bool SwfFormat::is_record(std::string_view line) {
  const auto words = split(line, " \t");
  return !words.empty() && parse_decimal(words[0]).has_value();
}

Result<WorkloadRecord> SwfFormat::read(std::string_view line, std::uint32_t number) {
  const auto texts = split(line, " \t");
  if (texts.size() != Swf::field_count) {
    return fail(fmt::format("the record has {}, not 18", counted(texts.size(), "field")));
  }
  std::array<std::int64_t, Swf::field_count> field{};
  for (std::size_t at = 0; at < field.size(); ++at) {
    double value = 0;
    const std::string_view text = texts[at];
    const auto [rest, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem != std::errc() || rest != text.data() + text.size() || !(value >= -1 && value < 1e12)) {
      return fail(fmt::format("field {} is '{}', which is neither an amount nor -1", at + 1, texts[at]));
    }
    field[at] = static_cast<std::int64_t>(std::ceil(value));
  }
  const std::int64_t cpus =
      field[field[Swf::asked_processors] > 0 ? Swf::asked_processors : Swf::used_processors];
  if (cpus <= 0 || cpus > 2'000'000'000) return fail("the job has no usable number of processors");
  if (field[Swf::submit] < 0) return fail("the job has no submit time");

  WorkloadRecord record{.id = std::to_string(field[Swf::job]), .submit = field[Swf::submit]};
  JobRequest& request = record.request;
  request.leader().tasks = request.leader().min_cpus = static_cast<std::uint32_t>(cpus);
  if (field[Swf::asked_time] > 0) request.time_limit = (field[Swf::asked_time] + 59) / 60;
  if (field[Swf::asked_kilobytes] > 0)
    request.leader().memory_per_cpu = (field[Swf::asked_kilobytes] + 1023) / 1024;
  if (field[Swf::user] >= 0) request.owner.user = std::to_string(field[Swf::user]);
  if (field[Swf::run_time] >= 0) {
    record.runs = field[Swf::run_time];
  } else {
    record.cancel = record.submit + std::max<SimTime>(field[Swf::wait], 0);
    record.warnings.emplace_back("a job without a run time is taken as cancelled after its wait");
  }
  if (const auto preceding = numbers_.find(field[Swf::preceding_job]); preceding != numbers_.end()) {
    request.dependencies.all.push_back({Dependency::Condition::after_any, preceding->second});
  }
  if (field[Swf::job] > 0) numbers_[field[Swf::job]] = number;
  return record;
}

}  // namespace confc
