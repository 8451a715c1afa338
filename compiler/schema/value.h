#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

// Values, read as Slurm reads them. Each function is empty where Slurm refuses the text.
namespace confc {

// UNLIMITED or INFINITE.
inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

// A whole number of `bits` bits (16, 32 or 64), with Slurm's bases and suffixes.
std::optional<std::uint64_t> parse_number(std::string_view text, int bits = 64);
std::optional<bool> parse_boolean(std::string_view text);

// A time such as 30, 30:00, 1:00:00, 2-12 or UNLIMITED. parse_minutes rounds up.
std::optional<std::uint64_t> parse_seconds(std::string_view text);
std::optional<std::uint64_t> parse_minutes(std::string_view text);

// As sinfo and squeue print it: 30:00, 1:00:00, 2-00:00:00 or UNLIMITED.
std::string format_minutes(std::uint64_t minutes);

}  // namespace confc
