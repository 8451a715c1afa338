#include "scheduler/accounting/usage_clock.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

// The midnight at which the next day, week (on Sunday), month, quarter or year begins.
std::optional<std::chrono::sys_days> next_period(std::string_view period, std::chrono::sys_days today) {
  using namespace std::chrono;
  if (period == "daily") return today + days(1);
  if (period == "weekly") return today + days(7 - weekday(today).c_encoding());
  const unsigned length = period == "monthly" ? 1 : period == "quarterly" ? 3 : period == "yearly" ? 12 : 0;
  if (length == 0) return std::nullopt;
  const year_month_day date(today);
  return (date.year() / date.month() + months(length - (static_cast<unsigned>(date.month()) - 1) % length)) /
         1;
}

}  // namespace

UsageClock::UsageClock(const Cluster& cluster, const StartingState& start)
    : local_origin_(start.time + start.utc_offset) {
  if (cluster.plugins.priority != PriorityPlugin::multifactor) return;
  const Config& config = *cluster.config;
  constexpr std::uint64_t week = 7 * 1440;
  const auto seconds = [&](std::string_view key, std::uint64_t fallback) {
    return limit_seconds(parse_minutes(config.value(key)).value_or(fallback));
  };
  period_ = std::max<SimTime>(seconds("PriorityCalcPeriod", 5), 60);
  half_life_ = seconds("PriorityDecayHalfLife", week) % never;
  reset_period_ = to_lower(config.value("PriorityUsageResetPeriod"));
  next_reset_ = reset_period_ == "now" ? period_ : reset_after(0);
}

SimTime UsageClock::reset_after(SimTime time) const {
  using namespace std::chrono;
  const auto midnight = next_period(reset_period_, floor<days>(sys_seconds(seconds(local_origin_ + time))));
  if (!midnight) return never;
  return calculation_by(sys_seconds(*midnight).time_since_epoch().count() - local_origin_ + period_ - 1);
}

void UsageClock::note_reset() {
  last_reset_ = next_reset_;
  next_reset_ = reset_after(last_reset_);
}

double UsageClock::faded(SimTime seconds) const {
  if (period_ == never) return 0;
  const auto plain = static_cast<double>(seconds);
  return half_life_ == 0 || seconds == 0 ? plain
                                         : plain * std::exp2(-plain / static_cast<double>(half_life_));
}

UsageBooking UsageClock::book_until(SimTime calculation) {
  const UsageBooking plain = UsageBooking{next_calculation(), calculation}.without_decay();
  const auto period = static_cast<double>(period_);
  const auto elapsed = static_cast<double>(calculation - last_);
  last_ = calculation;
  if (half_life_ == 0) return plain;
  const double each = std::exp2(-period / static_cast<double>(half_life_));
  const double all = std::exp2(-elapsed / static_cast<double>(half_life_));
  return {plain.first, plain.last, all, period * (each - all) / (1 - each)};
}

}  // namespace confc::scheduling
