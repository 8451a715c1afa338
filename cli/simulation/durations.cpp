#include "cli/simulation/durations.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::cli {

std::string brief_duration(SimTime s) {
  const auto two_units = [](SimTime large, char large_unit, SimTime small, char small_unit) {
    return small == 0 ? fmt::format("{}{}", large, large_unit)
                      : fmt::format("{}{}{:02}{}", large, large_unit, small, small_unit);
  };
  if (s >= 86400) return two_units(s / 86400, 'd', s / 3600 % 24, 'h');
  if (s >= 3600) return two_units(s / 3600, 'h', s / 60 % 60, 'm');
  return s >= 60 ? two_units(s / 60, 'm', s % 60, 's') : fmt::format("{}s", s);
}

std::string signed_duration(SimTime change) {
  return change == 0 ? "0s" : (change < 0 ? "-" : "+") + brief_duration(std::abs(change));
}

Result<SimTime> parse_duration(std::string_view option, std::string_view text) {
  constexpr std::string_view units = "smhdw";
  constexpr std::array<SimTime, 5> seconds{1, 60, 3600, 86400, 7 * 86400};
  constexpr SimTime longest = SimTime{20} * 365 * 86400;
  if (text == "0") return 0;
  SimTime sum = 0;
  std::string_view rest = text;
  do {
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    const auto count = parse_decimal(rest.substr(0, digits));
    const std::size_t unit = digits < rest.size() ? units.find(rest[digits]) : units.npos;
    if (!count || unit == units.npos)
      return fail(fmt::format("{} takes a time such as 90m, 12h or 30d, not `{}`", option, text));
    sum += static_cast<SimTime>(std::min<std::uint64_t>(*count, longest + 1)) * seconds[unit];
    if (sum > longest) return fail(fmt::format("{} is at most 20 years", option));
    rest.remove_prefix(digits + 1);
  } while (!rest.empty());
  return sum;
}

}  // namespace confc::cli
