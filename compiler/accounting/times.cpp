#include "compiler/accounting/times.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "compiler/source/text.h"

namespace confc::accounting {
namespace {

// The numbers between separators, when there are `fewest` to 3 of them. The missing ones are 0.
std::optional<std::array<unsigned, 3>> numbers_between(std::string_view text, char separator,
                                                       std::size_t fewest) {
  const auto parts = split_fields(text, separator);
  if (parts.size() < fewest || parts.size() > 3) return std::nullopt;
  std::array<unsigned, 3> numbers{};
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto number = parse_decimal(parts[index]);
    if (!number || *number > 9999) return std::nullopt;
    numbers[index] = static_cast<unsigned>(*number);
  }
  return numbers;
}

std::optional<std::int64_t> seconds_into_day(std::string_view text) {
  const auto clock = numbers_between(text, ':', 2);
  if (!clock || (*clock)[0] > 23 || (*clock)[1] > 59 || (*clock)[2] > 59) return std::nullopt;
  return ((*clock)[0] * 3600) + ((*clock)[1] * 60) + (*clock)[2];
}

bool is_time_of_day(std::string_view text) {
  for (const std::string_view word : {"midnight", "noon", "elevenses", "fika", "teatime"}) {
    if (text == word) return true;
  }
  if (text.ends_with("am") || text.ends_with("pm")) text = trim(text.substr(0, text.size() - 2));
  return seconds_into_day(text).has_value();
}

bool is_day(std::string_view text) {
  if (text == "today" || text == "tomorrow" || calendar_seconds(text)) return true;
  auto date = numbers_between(text, text.find('/') != std::string_view::npos ? '/' : '.', 2);
  if ((text.size() == 4 || text.size() == 6) && parse_decimal(text))
    date = numbers_between(std::string(text.substr(0, 2)) + "/" + std::string(text.substr(2, 2)), '/', 2);
  return date && (*date)[0] >= 1 && (*date)[0] <= 12 && (*date)[1] >= 1 && (*date)[1] <= 31 &&
         (*date)[2] <= 99;
}

bool is_from_now(std::string_view text) {
  if (!text.starts_with("now")) return false;
  text = trim(text.substr(3));
  if (text.empty()) return true;
  if (text.front() != '+' && text.front() != '-') return false;
  text = trim(text.substr(1));
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string_view unit = trim(text.substr(digits));
  const auto is_unit = [&](std::string_view plural) {
    return unit == plural || unit == plural.substr(0, plural.size() - 1);
  };
  constexpr std::array<std::string_view, 5> units{"seconds", "minutes", "hours", "days", "weeks"};
  return digits > 0 && (unit.empty() || std::ranges::any_of(units, is_unit));
}

}  // namespace

std::optional<std::int64_t> calendar_seconds(std::string_view text) {
  const std::size_t split_at = std::min(text.find_first_of("Tt "), text.size());
  const auto date = numbers_between(text.substr(0, split_at), '-', 3);
  const auto clock = split_at == text.size() ? 0 : seconds_into_day(text.substr(split_at + 1));
  if (!date || !clock || (*date)[0] < 1970 || (*date)[1] > 12 || (*date)[2] > 31) return std::nullopt;
  const std::chrono::year_month_day day{std::chrono::year(static_cast<int>((*date)[0])),
                                        std::chrono::month((*date)[1]), std::chrono::day((*date)[2])};
  if (!day.ok()) return std::nullopt;
  return (std::int64_t{86400} * std::chrono::sys_days(day).time_since_epoch().count()) + *clock;
}

bool is_reservation_time(std::string_view text) {
  const std::string lower = to_lower(text);
  const std::string_view time = lower;
  if (time.size() > 64) return false;
  if (is_from_now(time) || is_day(time) || is_time_of_day(time)) return true;
  if (time.starts_with("uts")) return parse_decimal(time.substr(3)).has_value();
  for (std::size_t at = 1; at + 1 < time.size(); ++at) {
    if (std::string_view("t- ").find(time[at]) == std::string_view::npos) continue;
    const std::string_view first = time.substr(0, at);
    const std::string_view second = time.substr(at + 1);
    if ((is_day(first) && is_time_of_day(second)) || (is_time_of_day(first) && is_day(second))) return true;
  }
  return false;
}

}  // namespace confc::accounting
