#include "compiler/model/index_list.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

constexpr std::uint64_t most_indices = 1U << 16;  // Slurm counts a node's CPUs in 16 bits

std::uint64_t digits_in(std::string_view text) {
  std::uint64_t value = 0;
  for (const char c : text) {
    if (is_digit(c)) value = std::min<std::uint64_t>(value * 10 + static_cast<unsigned>(c - '0'), 1U << 31);
  }
  return value;
}

}  // namespace

IndexList parse_index_list(std::string_view text) {
  IndexList list;
  if (text.empty()) return list;
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);

  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  for (const std::string_view item : split_fields(text, ',')) {
    const std::vector<std::string_view> ends = split_fields(item, '-');
    const std::string_view last = ends.empty() ? item : ends.back();
    const std::string_view first = ends.size() > 1 ? ends[ends.size() - 2] : last;
    const auto [low, high] = ranges.emplace_back(digits_in(first), digits_in(last));
    list.highest = std::max({list.highest, low, high});
    if (ends.size() > 2 || !parse_decimal(first) || !parse_decimal(last) || low > high)
      list.well_formed = false;
  }
  if (list.highest >= most_indices) return list;

  std::ranges::sort(ranges);
  std::uint64_t next = 0;
  for (const auto& [low, high] : ranges) {
    for (next = std::max(next, low); next <= high; ++next)
      list.indices.push_back(static_cast<std::uint32_t>(next));
  }
  return list;
}

std::string format_index_list(const std::vector<std::uint32_t>& indices) {
  std::vector<std::string> runs;
  for (std::size_t first = 0; first < indices.size();) {
    std::size_t last = first;
    while (last + 1 < indices.size() && indices[last + 1] == indices[last] + 1) ++last;
    runs.push_back(first == last ? fmt::to_string(indices[first])
                                 : fmt::format("{}-{}", indices[first], indices[last]));
    first = last + 1;
  }
  return join(runs);
}

}  // namespace confc
