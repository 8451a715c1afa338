#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/accounting/model.h"

// The times of reservations. Slurm repeats one by the controller's wall clock, so a time here is that clock's
// reading as seconds since 1970, with no time zone.
namespace confc::rollout {

using WallTime = std::int64_t;

struct StatedTime {
  enum class Kind {
    date,         // 2027-03-01T08:00
    time_of_day,  // 08:00 or noon
    relative,     // now+2hours or tomorrow, which is another time whenever it is read
  };
  Kind kind = Kind::relative;
  WallTime time = 0;  // what it means at `now`
};

// What cannot be read counts as relative, and is left for scontrol to judge.
StatedTime read_wall_time(std::string_view text, WallTime now);
// 2027-03-01T08:00:00
std::string format_wall_time(WallTime time);

// In seconds; 0 for one that does not repeat.
WallTime period_of(const accounting::Reservation& reservation);

// When one with a date and no repeats ends.
std::optional<WallTime> fixed_end(const accounting::Reservation& reservation, WallTime now);

// As it must be created at `now`, since Slurm refuses a start in the past: one that repeats begins with its
// next turn, and one that is under way begins now. Empty for one that is over.
std::optional<accounting::Reservation> as_of(accounting::Reservation reservation, WallTime now);

}  // namespace confc::rollout
