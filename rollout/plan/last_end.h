#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "rollout/plan/hazards.h"

namespace confc::rollout {

// How long a drain may have to wait, by the jobs' time limits.
struct LastEnd {
  std::string job;                // the running one that may end last; empty when none runs
  std::optional<Seconds> within;  // empty when it has no time limit
  std::uint64_t time = 0;
  std::size_t pending = 0;  // jobs that have yet to start, and whose end nobody knows

  // "Job 7 must end last, by 2026-03-01 14:00 UTC, in 2 h 5 min."
  std::string describe() const;
};

// `now` is the controller's time.
LastEnd last_end_of(std::span<const JobRisk> risks, std::uint64_t now);

// "2 h 5 min"
std::string in_words(Seconds time);

}  // namespace confc::rollout
