#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scheduler/job/job_request.h"

namespace confc {

// "0-15:4,20%2"
std::optional<JobArray> parse_array(std::string_view text);

// The highest index named, which is what MaxArraySize limits.
std::uint32_t highest_index(const JobArray& array);

// Ascending, each once. Check highest_index first: this allocates them all.
std::vector<std::uint32_t> array_indices(const JobArray& array);

// How many jobs a request makes. An array beyond MaxArraySize counts as one, which admission rejects.
std::uint32_t task_count(const std::optional<JobArray>& array, std::uint64_t max_array_size);

}  // namespace confc
