#include "scheduler/job/array.h"

#include <algorithm>
#include <string>

#include "compiler/source/text.h"
#include "scheduler/job/sbatch/option_values.h"

namespace confc {
namespace {

std::optional<JobArray::Range> parse_array_range(std::string_view text) {
  const auto stepped = split_fields(text, ':');
  if (stepped.empty() || stepped.size() > 2) return std::nullopt;
  const auto ends = split_fields(stepped[0], '-');
  if (ends.empty() || ends.size() > 2 || ends.size() < stepped.size()) return std::nullopt;
  const auto first = parse_count(ends.front());
  const auto last = parse_count(ends.back());
  const auto step = stepped.size() == 2 ? parse_count(stepped[1]) : 1U;
  if (!first || !last || !step || *step == 0 || *last < *first) return std::nullopt;
  return JobArray::Range{*first, *last, *step};
}

}  // namespace

std::optional<JobArray> parse_array(std::string_view text) {
  JobArray array;
  const std::size_t percent = text.find('%');
  if (percent != std::string_view::npos) {
    const auto limit = parse_count(text.substr(percent + 1));
    if (!limit) return std::nullopt;
    array.max_running = *limit;
  }
  std::string list(text.substr(0, percent));
  std::erase_if(list, [](char c) { return c == '[' || c == ']'; });
  for (const std::string_view piece : split(list)) {
    const auto range = parse_array_range(piece);
    if (!range) return std::nullopt;
    array.ranges.push_back(*range);
  }
  if (array.ranges.empty()) return std::nullopt;
  return array;
}

std::uint32_t highest_index(const JobArray& array) {
  std::uint32_t highest = 0;
  for (const auto& range : array.ranges) highest = std::max(highest, range.last);
  return highest;
}

std::vector<std::uint32_t> array_indices(const JobArray& array) {
  std::vector<bool> named(std::size_t{highest_index(array)} + 1);
  for (const auto& range : array.ranges) {
    for (std::size_t index = range.first; index <= range.last; index += range.step) named[index] = true;
  }
  std::vector<std::uint32_t> indices;
  for (std::uint32_t index = 0; index < named.size(); ++index) {
    if (named[index]) indices.push_back(index);
  }
  return indices;
}

std::uint32_t task_count(const std::optional<JobArray>& array, std::uint64_t max_array_size) {
  if (!array || highest_index(*array) >= max_array_size) return 1;
  return static_cast<std::uint32_t>(array_indices(*array).size());
}

}  // namespace confc
