#pragma once

#include <cstdint>
#include <limits>

namespace confc {

// Seconds: a length of time, or a moment counted from the start of a simulation.
using SimTime = std::int64_t;
// Low enough that adding a few of these cannot overflow.
inline constexpr SimTime never = std::numeric_limits<SimTime>::max() / 8;

constexpr SimTime next_multiple(SimTime time, SimTime interval) {
  return (time + interval - 1) / interval * interval;
}

// A time limit in seconds, or `never`.
constexpr SimTime limit_seconds(std::uint64_t minutes) {
  return minutes >= ~0U ? never : static_cast<SimTime>(minutes) * 60;
}

}  // namespace confc
