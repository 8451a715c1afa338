#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

// Slurm's host lists: `gpu[01-08],rack[1-2]n[1-4],login`.
namespace confc {

inline constexpr std::size_t max_hosts = 1'000'000;

// The number of names, without expanding them. Error::column is the offset of the fault, from 1.
Result<std::size_t> count_hosts(std::string_view list);

// The names in order, with repeats. More than max_hosts is an error.
Result<std::vector<std::string>> expand_hosts(std::string_view list);

// Folds neighbours into ranges. Expanding the result gives the same names in the same order.
std::string fold_hosts(std::span<const std::string> names);

// Sorts by host_less and drops repeats.
std::vector<std::string> distinct_hosts(std::vector<std::string> names);

// The distinct names, folded: the form for messages and tables.
std::string fold_host_set(std::vector<std::string> names);

// Orders runs of digits by value, so n2 comes before n10.
bool host_less(std::string_view a, std::string_view b);

}  // namespace confc
