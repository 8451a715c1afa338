#include "compiler/accounting/times.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

constexpr std::int64_t day_length = 86400;

std::optional<std::int64_t> small_number(std::string_view text) {
  const auto number = parse_decimal(text);
  return number && *number <= UINT32_MAX ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
}

// "90", "2hours"
std::optional<std::int64_t> parse_offset(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 5> units{
      {{"seconds", 1}, {"minutes", 60}, {"hours", 3600}, {"days", day_length}, {"weeks", 7 * day_length}}};
  const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  const auto count = small_number(text.substr(0, digits));
  const std::string_view unit = trim(text.substr(digits));
  const auto is_unit = [&](std::string_view plural) {
    return unit.empty() || unit == plural || unit == plural.substr(0, plural.size() - 1);
  };
  for (const auto& [name, length] : units) {
    if (count && is_unit(name)) return *count * length;
  }
  return std::nullopt;
}

// Seconds after midnight.
std::optional<std::int64_t> parse_clock(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 5> named{
      {{"midnight", 0}, {"elevenses", 11}, {"noon", 12}, {"fika", 15}, {"teatime", 16}}};
  for (const auto& [name, hour] : named) {
    if (text == name) return hour * 3600;
  }
  const bool is_pm = text.ends_with("pm");
  const bool has_half = is_pm || text.ends_with("am");
  const auto fields = split_fields(trim(text.substr(0, text.size() - (has_half ? 2 : 0))), ':');
  if (fields.size() < 2 || fields.size() > 3) return std::nullopt;
  const auto hour = small_number(fields[0]);
  const auto minute = small_number(fields[1]);
  const auto second = fields.size() == 3 ? small_number(fields[2]) : 0;
  if (!hour || !minute || !second || *hour > 23 || *minute > 59 || *second > 59) return std::nullopt;
  return (has_half ? *hour % 12 + (is_pm ? 12 : 0) : *hour) * 3600 + *minute * 60 + *second;
}

// Days since 1970. A date without a year is the next such day.
std::optional<std::int64_t> parse_date(std::string_view text, std::int64_t today) {
  namespace chrono = std::chrono;
  if (text == "today" || text == "tomorrow") return today + (text == "today" ? 0 : 1);
  std::vector<std::string_view> fields = split(text, "-/.");
  if (fields.size() == 1 && (text.size() == 4 || text.size() == 6))
    fields = {text.substr(0, 2), text.substr(2, 2), text.substr(4)};
  if (fields.size() == 3 && fields[0].size() == 4)
    std::rotate(fields.begin(), fields.begin() + 1, fields.end());
  if (fields.size() < 2 || fields.size() > 3) return std::nullopt;
  const auto month = small_number(fields[0]);
  const auto day = small_number(fields[1]);
  const bool has_year = fields.size() == 3 && !fields[2].empty();
  const int this_year =
      static_cast<int>(chrono::year_month_day(chrono::sys_days(chrono::days(today))).year());
  const auto year = has_year ? small_number(fields[2]) : this_year;
  if (!month || !day || !year || *month > 12 || *day > 31 || *year > 9999) return std::nullopt;
  const auto in_year = [&](std::int64_t number) -> std::optional<std::int64_t> {
    const auto date =
        chrono::year(static_cast<int>(number)) / static_cast<int>(*month) / static_cast<int>(*day);
    return date.ok() ? std::optional<std::int64_t>(chrono::sys_days(date).time_since_epoch().count())
                     : std::nullopt;
  };
  const auto date = in_year(*year < 100 ? *year + 2000 : *year);
  return has_year || date >= today ? date : in_year(*year + 1);
}

std::optional<std::int64_t> parse_day_and_clock(std::string_view text, std::int64_t today) {
  if (const auto date = parse_date(text, today)) return *date * day_length;
  for (std::size_t cut = text.find_first_of("t- "); cut != std::string_view::npos;
       cut = text.find_first_of("t- ", cut + 1)) {
    for (const auto& [day, time] : {std::pair(text.substr(0, cut), text.substr(cut + 1)),
                                    std::pair(text.substr(cut + 1), text.substr(0, cut))}) {
      const auto date = parse_date(day, today);
      const auto clock = parse_clock(time);
      if (date && clock) return (*date * day_length) + *clock;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::int64_t> wall_time(std::string_view given, std::int64_t now, std::int64_t utc_offset) {
  constexpr std::size_t longest = 64;
  if (given.size() > longest) return std::nullopt;
  const std::string lower = to_lower(trim(given));
  const std::string_view text = lower;
  if (text == "now") return now;
  if (text.starts_with("now+") || text.starts_with("now-")) {
    const auto offset = parse_offset(text.substr(4));
    return offset ? std::optional(text[3] == '+' ? now + *offset : now - *offset) : std::nullopt;
  }
  if (text.starts_with("uts")) {
    const auto time = small_number(text.substr(3));
    return time ? std::optional(*time + utc_offset) : std::nullopt;
  }
  if (const auto clock = parse_clock(text))
    return now + ((*clock - now % day_length + day_length) % day_length);
  return parse_day_and_clock(text, now / day_length);
}

std::optional<std::int64_t> calendar_seconds(std::string_view text) {
  const auto time = wall_time(text, 0);
  return time == wall_time(text, 4000 * day_length) ? time : std::nullopt;
}

bool is_time_of_day(std::string_view text) { return parse_clock(to_lower(trim(text))).has_value(); }

}  // namespace confc::accounting
