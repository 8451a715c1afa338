#include "scheduler/reservations/calendar.h"

#include <algorithm>
#include <chrono>

#include "compiler/accounting/times.h"

namespace confc::scheduling {

std::optional<SimTime> parse_moment(std::string_view text, const StartingState& start) {
  const std::int64_t now = start.time + start.utc_offset;
  const auto time = accounting::wall_time(text, now, start.utc_offset);
  return time ? std::optional(*time - now) : std::nullopt;
}

TimeWindow Timetable::at(SimTime now) const {
  constexpr SimTime day_length = 86400;
  if (recurrence == Recurrence::floating) return {first.begin + now, std::min(first.end + now, never)};
  if (first.end > now) return first;
  if (recurrence == Recurrence::once) return {};
  const SimTime step = recurrence == Recurrence::hourly   ? 3600
                       : recurrence == Recurrence::weekly ? 7 * day_length
                                                          : day_length;
  SimTime shift = ((now - first.end) / step + 1) * step;
  const auto is_weekend = [&] {
    const std::chrono::sys_seconds begin(std::chrono::seconds(local_origin + first.begin + shift));
    return std::chrono::weekday(std::chrono::floor<std::chrono::days>(begin)).iso_encoding() > 5;
  };
  if (recurrence == Recurrence::weekdays || recurrence == Recurrence::weekends) {
    while (is_weekend() != (recurrence == Recurrence::weekends)) shift += step;
  }
  return {first.begin + shift, first.end + shift};
}

}  // namespace confc::scheduling
