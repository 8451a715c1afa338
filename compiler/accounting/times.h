#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// A reservation's StartTime and EndTime. Times are seconds from 1970 on the controller's wall clock.
namespace confc::accounting {

// Any time as scontrol takes it: a date, a time of day, both, now+2hours, or uts and a Unix time. Without a
// day or a year it is the next such time from `now`. Empty for text that scontrol refuses.
std::optional<std::int64_t> wall_time(std::string_view text, std::int64_t now, std::int64_t utc_offset = 0);

// The same for a time that needs no clock, such as 2027-03-01T08:00. Empty for any other.
std::optional<std::int64_t> calendar_seconds(std::string_view text);

// 08:00, 8:00 PM or noon, with no day.
bool is_time_of_day(std::string_view text);

}  // namespace confc::accounting
