#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "scheduler/accounting/starting_state.h"
#include "scheduler/job/time.h"

namespace confc::scheduling {

// A moment as scontrol takes it: now+2hours, 2027-03-01T08:00, 08:00, tomorrow, 03/01/27, uts1800000000.
// It is counted from the starting time, which is also `now`.
std::optional<SimTime> parse_moment(std::string_view text, const StartingState& start);

enum class Recurrence : std::uint8_t { once, floating, hourly, daily, weekdays, weekends, weekly };

struct TimeWindow {
  SimTime begin = never;
  SimTime end = never;
};

// When a reservation is in force.
struct Timetable {
  TimeWindow first;
  Recurrence recurrence = Recurrence::once;
  bool is_from_now = false;       // it was made a moment before time 0, with a StartTime such as now+1hours
  std::int64_t local_origin = 0;  // SimTime 0 on the controller's clock, which tells the days of the week

  // The window that is open at `now`, or else the next; all `never` when there is none. Like Slurm, it knows
  // of no later one. A floating one is always as far ahead as at first.
  TimeWindow at(SimTime now) const;
};

}  // namespace confc::scheduling
