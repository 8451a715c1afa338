#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// A reservation's StartTime and EndTime, as far as they can be judged without a clock.
namespace confc::accounting {

// The seconds from 1970 to YYYY-MM-DD[THH:MM[:SS]], in its own time zone. Empty for any other text.
std::optional<std::int64_t> calendar_seconds(std::string_view text);

// Whether it is a time as scontrol's manual has them: a date, a time of day, both, or now+2hours.
bool is_reservation_time(std::string_view text);

}  // namespace confc::accounting
