#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "scheduler/job/time.h"

// The values that sacct and sacctmgr print.
namespace confc {

// What they print where they have no value.
bool is_absent(std::string_view text);

// Seconds since 1970, or a date such as 2024-03-01T08:00:00. One that names no zone has `utc_offset`.
std::optional<SimTime> parse_timestamp(std::string_view text, std::int64_t utc_offset);
std::optional<SimTime> parse_elapsed(std::string_view text);

// 1.50K. Of a range of nodes such as 2-4, the least.
std::optional<std::uint64_t> parse_quantity(std::string_view text);
// 1.50G, in MB.
std::optional<std::uint64_t> parse_memory_amount(std::string_view text);

}  // namespace confc
