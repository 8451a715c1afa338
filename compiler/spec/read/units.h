#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Sizes, durations and flags as people write them in a spec. Each parser is empty for other text.
namespace confc::spec {

// 512GiB, 1.5T or a bare number, in whole MiB.
std::optional<std::uint64_t> parse_size(std::string_view text);
std::string format_size(std::uint64_t mebibytes);

// 2d, 1h30m or 45s, in seconds. A bare number is not a duration: its unit depends on the key.
std::optional<std::uint64_t> parse_duration(std::string_view text);
std::string format_duration(std::uint64_t seconds);

// As Slurm writes a time: 2-00:00:00 or 01:30:00.
std::string format_clock(std::uint64_t seconds);

std::optional<bool> parse_flag(std::string_view text);

}  // namespace confc::spec
