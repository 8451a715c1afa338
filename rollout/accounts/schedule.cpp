#include "rollout/accounts/schedule.h"

#include <ctime>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "compiler/accounting/times.h"
#include "compiler/schema/value.h"

namespace confc::rollout {
namespace {

constexpr WallTime day_seconds = 86400;
// Slurm's meaning of Duration=UNLIMITED.
constexpr WallTime year_seconds = 365 * day_seconds;

bool falls_on_its_day(const accounting::Reservation& reservation, WallTime time) {
  const bool weekend = (time / day_seconds + 3) % 7 >= 5;  // 1970 began on a Thursday
  return !reservation.has(weekend ? accounting::ReservationFlag::weekday
                                  : accounting::ReservationFlag::weekend);
}

}  // namespace

StatedTime read_wall_time(std::string_view text, WallTime now) {
  using enum StatedTime::Kind;
  if (const auto time = accounting::calendar_seconds(text)) return {date, *time};
  return {accounting::is_time_of_day(text) ? time_of_day : relative,
          accounting::wall_time(text, now).value_or(now)};
}

std::string format_wall_time(WallTime time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}", fmt::gmtime(static_cast<std::time_t>(time)));
}

WallTime period_of(const accounting::Reservation& reservation) {
  if (!reservation.repeats()) return 0;
  if (reservation.has(accounting::ReservationFlag::hourly)) return 3600;
  return reservation.has(accounting::ReservationFlag::weekly) ? 7 * day_seconds : day_seconds;
}

std::optional<WallTime> fixed_end(const accounting::Reservation& reservation, WallTime now) {
  using accounting::Attribute;
  if (reservation.repeats()) return std::nullopt;
  const StatedTime end = read_wall_time(reservation.values.text(Attribute::end_time), now);
  if (end.kind == StatedTime::Kind::date) return end.time;
  const StatedTime start = read_wall_time(reservation.values.text(Attribute::start_time), now);
  const auto minutes = reservation.values.number(Attribute::duration);
  if (start.kind != StatedTime::Kind::date || !minutes) return std::nullopt;
  return start.time + (*minutes == unlimited ? year_seconds : static_cast<WallTime>(*minutes) * 60);
}

std::optional<accounting::Reservation> as_of(accounting::Reservation reservation, WallTime now) {
  using accounting::Attribute;
  accounting::AttributeValues& values = reservation.values;
  const auto end = fixed_end(reservation, now);
  if (end && *end <= now) return std::nullopt;
  const StatedTime start = read_wall_time(values.text(Attribute::start_time), now);
  if (start.kind != StatedTime::Kind::date || start.time > now) return reservation;
  if (const WallTime period = period_of(reservation); period != 0) {
    WallTime next = start.time + ((now - start.time) / period + 1) * period;
    for (int day = 0; day < 7 && !falls_on_its_day(reservation, next); ++day) next += day_seconds;
    values.set(Attribute::start_time, format_wall_time(next));
    const StatedTime first_end = read_wall_time(values.text(Attribute::end_time), now);
    if (first_end.kind == StatedTime::Kind::date)
      values.set(Attribute::end_time, format_wall_time(first_end.time + next - start.time));
  } else {
    values.set(Attribute::start_time, std::string("now"));
    if (end) values.erase(Attribute::duration);
    if (end) values.set(Attribute::end_time, format_wall_time(*end));
  }
  return reservation;
}

}  // namespace confc::rollout
