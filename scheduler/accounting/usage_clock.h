#pragma once

#include <cstdint>
#include <string>

#include "compiler/model/cluster.h"
#include "scheduler/accounting/starting_state.h"
#include "scheduler/job/time.h"

namespace confc::scheduling {

// One or more calculations in a row, with no job starting or stopping between them.
struct UsageBooking {
  SimTime first = 0;
  SimTime last = 0;
  double kept = 1;           // of what was used up to the first
  double later_seconds = 0;  // what the time from there to the last counts for

  UsageBooking without_decay() const { return {first, last, 1, static_cast<double>(last - first)}; }
};

// When priority/multifactor books usage and works out priorities, and how usage fades. Calculations come at
// multiples of PriorityCalcPeriod. Under priority/basic there are none.
class UsageClock {
 public:
  UsageClock(const Cluster& cluster, const StartingState& start);

  SimTime last_calculation() const { return last_; }
  SimTime next_calculation() const { return last_ + period_; }
  SimTime calculation_by(SimTime time) const { return time / period_ * period_; }
  UsageBooking book_until(SimTime calculation);
  // What so many seconds count for, of a job that stops between two calculations.
  double faded(SimTime seconds) const;
  SimTime half_life() const { return half_life_; }  // 0 without decay

  // By PriorityUsageResetPeriod. Each is the time of a calculation.
  SimTime last_reset() const { return last_reset_; }
  SimTime next_reset() const { return next_reset_; }
  void note_reset();

 private:
  SimTime reset_after(SimTime time) const;

  SimTime period_ = never;
  SimTime half_life_ = 0;
  std::int64_t local_origin_;  // time 0 on the controller's clock
  std::string reset_period_;
  SimTime last_ = 0;
  SimTime last_reset_ = -1;
  SimTime next_reset_ = never;
};

}  // namespace confc::scheduling
