#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Lists of core or CPU numbers, such as `0-3,8`.
namespace confc {

struct IndexList {
  std::vector<std::uint32_t> indices;  // ascending, each once; empty when `highest` is beyond any node
  std::uint64_t highest = 0;
  bool well_formed = true;  // otherwise Slurm still reads it, but not as its author meant
};

// As lenient as Slurm, which skips every character but digits, dashes and commas.
IndexList parse_index_list(std::string_view text);

// `indices` must be ascending.
std::string format_index_list(const std::vector<std::uint32_t>& indices);

}  // namespace confc
