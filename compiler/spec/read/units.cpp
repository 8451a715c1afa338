#include "compiler/spec/read/units.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::spec {
namespace {

struct Unit {
  char letter;
  std::uint64_t factor;
};

constexpr std::array size_units{Unit{'T', 1U << 20}, Unit{'G', 1U << 10}, Unit{'M', 1}};
constexpr std::array duration_units{Unit{'d', 86400}, Unit{'h', 3600}, Unit{'m', 60}, Unit{'s', 1}};

// Keeps every product below 2^64.
constexpr std::size_t most_digits = 12;

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<std::uint64_t> small_number(std::string_view digits) {
  return digits.size() > most_digits ? std::nullopt : parse_decimal(digits);
}

}  // namespace

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const auto whole = small_number(take_digits(text));
  if (!whole || text.empty()) return whole;
  std::uint64_t fraction = 0;
  std::uint64_t scale = 1;
  if (text.front() == '.') {
    text.remove_prefix(1);
    const std::string_view digits = take_digits(text);
    const auto number = small_number(digits);
    if (!number) return std::nullopt;
    fraction = *number;
    for (std::size_t i = 0; i < digits.size(); ++i) scale *= 10;
  }
  const std::string name = to_upper(trim(text));
  for (const Unit& unit : size_units) {
    for (const std::string_view ending : {"", "B", "IB"}) {
      if (name == unit.letter + std::string(ending))
        return *whole * unit.factor + fraction * unit.factor / scale;
    }
  }
  return std::nullopt;
}

std::string format_size(std::uint64_t mebibytes) {
  if (mebibytes == 0) return "0";
  const Unit& unit = *std::ranges::find_if(size_units, [&](Unit u) { return mebibytes % u.factor == 0; });
  return fmt::format("{}{}iB", mebibytes / unit.factor, unit.letter);
}

std::optional<std::uint64_t> parse_duration(std::string_view text) {
  if (text.empty()) return std::nullopt;
  std::uint64_t seconds = 0;
  for (const Unit& unit : duration_units) {
    std::string_view rest = text;
    const auto count = small_number(take_digits(rest));
    if (!count || !rest.starts_with(unit.letter)) continue;
    seconds += *count * unit.factor;
    text = trim(rest.substr(1));
  }
  return text.empty() ? std::optional(seconds) : std::nullopt;
}

std::string format_duration(std::uint64_t seconds) {
  std::string text;
  for (const Unit& unit : duration_units) {
    if (seconds >= unit.factor) text += fmt::format("{}{}", seconds / unit.factor, unit.letter);
    seconds %= unit.factor;
  }
  return text.empty() ? "0" : text;
}

std::string format_clock(std::uint64_t seconds) {
  const std::string clock =
      fmt::format("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
  return seconds < 86400 ? clock : fmt::format("{}-{}", seconds / 86400, clock);
}

std::optional<bool> parse_flag(std::string_view text) {
  if (iequals(text, "true") || iequals(text, "yes")) return true;
  if (iequals(text, "false") || iequals(text, "no")) return false;
  return std::nullopt;
}

}  // namespace confc::spec
