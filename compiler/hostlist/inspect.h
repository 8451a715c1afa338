#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "compiler/source/result.h"

namespace confc {

// Slurm refuses a longer range.
inline constexpr std::uint64_t max_range_size = 65536;

struct HostListTraits {
  std::size_t count = 0;
  std::uint64_t longest_range = 0;
  bool has_suffix = false;  // text follows the last bracket of a name, which releases before 23.11 refuse
};

// Expands nothing. Fails as count_hosts does.
Result<HostListTraits> inspect_hosts(std::string_view list);

}  // namespace confc
