#include "scheduler/workload/cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

constexpr std::uint64_t latest_second = std::uint64_t{1} << 40;

// Takes one of the characters and the digits after it.
std::optional<unsigned> take_number_after(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text[0]) == std::string_view::npos) return std::nullopt;
  unsigned number = 0;
  const auto [rest, problem] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
  if (problem != std::errc()) return std::nullopt;
  text = {rest, text.data() + text.size()};
  return number;
}

// Z, +01:00 or -0500
std::optional<std::int64_t> zone_offset(std::string_view text) {
  if (text == "Z") return 0;
  const int sign = text.starts_with('-') ? -1 : 1;
  const bool is_joined = text.size() == 5;
  const auto first = take_number_after(text, "+-");
  const std::int64_t minutes = is_joined ? first.value_or(0) % 100 : take_number_after(text, ":").value_or(0);
  const std::int64_t hours = first.value_or(0) / (is_joined ? 100 : 1);
  if (!first || !text.empty() || hours > 14 || minutes > 59) return std::nullopt;
  return sign * (hours * 3600 + minutes * 60);
}

// `text` is what follows the year.
std::optional<SimTime> parse_date(std::uint64_t year, std::string_view text, std::int64_t utc_offset) {
  const unsigned month = take_number_after(text, "-/").value_or(0);
  const unsigned day = take_number_after(text, "-/").value_or(0);
  const unsigned hour = take_number_after(text, "T ").value_or(24);
  const unsigned minute = take_number_after(text, ":").value_or(60);
  const unsigned second = take_number_after(text, ":").value_or(0);
  take_number_after(text, ".");
  const auto offset = text.empty() ? utc_offset : zone_offset(trim(text));
  if (year < 1970 || year > 9999 || month > 12 || day > 31 || hour > 23 || minute > 59 || second > 60 ||
      !offset)
    return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * SimTime{86400} + hour * 3600 + minute * 60 +
         second - *offset;
}

// `units` lists the suffixes, and `bare` is that of a number without one, and of the result.
std::optional<std::uint64_t> parse_amount(std::string_view text, std::string_view units, char bare) {
  double amount = 0;
  const auto [rest, problem] =
      std::from_chars(text.data(), text.data() + text.size(), amount, std::chars_format::fixed);
  const std::string unit = to_upper(std::string_view(rest, text.data() + text.size()));
  const std::size_t step = units.find(unit.empty() ? bare : unit[0]);
  if (problem != std::errc() || unit.size() > 1 || step == std::string_view::npos) return std::nullopt;
  amount = std::ceil(std::ldexp(amount, 10 * (static_cast<int>(step) - static_cast<int>(units.find(bare)))));
  if (!(amount >= 0 && amount < 1e18)) return std::nullopt;
  return static_cast<std::uint64_t>(amount);
}

}  // namespace

bool is_absent(std::string_view text) {
  if (text.empty() || is_digit(text[0])) return text.empty();
  constexpr std::array<std::string_view, 5> words{"Unknown", "None", "INVALID", "Partition_Limit", "N/A"};
  return std::ranges::any_of(words, [&](std::string_view word) { return iequals(text, word); });
}

std::optional<SimTime> parse_timestamp(std::string_view text, std::int64_t utc_offset) {
  std::uint64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view rest(end, text.data() + text.size());
  if (problem != std::errc() || number >= latest_second) return std::nullopt;
  return rest.empty() || rest == ".0" ? static_cast<SimTime>(number) : parse_date(number, rest, utc_offset);
}

std::optional<SimTime> parse_elapsed(std::string_view text) {
  const auto seconds = parse_seconds(text);
  return seconds && *seconds < latest_second ? std::optional(static_cast<SimTime>(*seconds)) : std::nullopt;
}

std::optional<std::uint64_t> parse_quantity(std::string_view text) {
  return parse_amount(text.substr(0, text.find('-')), "1KMGTP", '1');
}

std::optional<std::uint64_t> parse_memory_amount(std::string_view text) {
  return parse_amount(text, "KMGTP", 'M');
}

}  // namespace confc
