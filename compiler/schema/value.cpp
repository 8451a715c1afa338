#include "compiler/schema/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {
namespace {

bool means_no_limit(std::string_view text) { return iequals(text, "UNLIMITED") || iequals(text, "INFINITE"); }

// The numbers between colons; empty when one is missing or absurd.
std::vector<std::uint64_t> clock_fields(std::string_view text) {
  std::vector<std::uint64_t> fields;
  for (const std::string_view field : split_fields(text, ':')) {
    const auto number = parse_decimal(field);
    if (!number || *number > std::numeric_limits<std::uint32_t>::max()) return {};
    fields.push_back(*number);
  }
  return fields;
}

}  // namespace

std::optional<std::uint64_t> parse_number(std::string_view text, int bits) {
  const auto if_it_fits = [&](std::uint64_t value) {
    return bits < 64 && value >> static_cast<unsigned>(bits) != 0 ? std::nullopt : std::optional(value);
  };
  if (const auto plain = parse_decimal(text); plain && text.front() != '0') return if_it_fits(*plain);
  if (means_no_limit(text)) return unlimited;
  const bool kibi = bits > 16 && (text.ends_with('k') || text.ends_with('K'));
  if (kibi) text.remove_suffix(1);
  if (text.empty()) return 0;
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  if (text.starts_with('+')) text.remove_prefix(1);
  const int base = istarts_with(text, "0x") ? 16 : text.starts_with('0') ? 8 : 10;
  if (base == 16) text.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return if_it_fits(kibi ? value * 1024 : value);
}

std::optional<bool> parse_boolean(std::string_view text) {
  const auto is = [&](std::string_view word) { return iequals(text, word); };
  if (is("yes") || is("up") || is("true") || is("1")) return true;
  if (is("no") || is("down") || is("false") || is("0")) return false;
  return std::nullopt;
}

std::optional<std::uint64_t> parse_seconds(std::string_view text) {
  if (text == "-1" || means_no_limit(text)) return unlimited;
  // Slurm reads a leading dash as the sign of the days, and refuses only a time that is below zero.
  if (text.starts_with('-') && parse_decimal(text.substr(1)) == 0) return 0;
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  const auto days = has_days ? clock_fields(text.substr(0, dash)) : std::vector<std::uint64_t>{0};
  const std::string_view clock = has_days ? text.substr(dash + 1) : text;
  const auto fields = has_days && clock.empty() ? std::vector<std::uint64_t>{0} : clock_fields(clock);
  if (days.size() != 1 || fields.empty() || fields.size() > 3) return std::nullopt;
  constexpr std::array<std::uint64_t, 3> units{3600, 60, 1};
  std::size_t unit = has_days || fields.size() == 3 ? 0 : 1;
  std::uint64_t seconds = days.front() * 86400;
  for (const std::uint64_t field : fields) seconds += field * units[unit++];
  return seconds;
}

std::optional<std::uint64_t> parse_minutes(std::string_view text) {
  const auto seconds = parse_seconds(text);
  if (!seconds || *seconds == unlimited) return seconds;
  return (*seconds + 59) / 60;
}

std::string format_minutes(std::uint64_t minutes) {
  if (minutes == unlimited) return "UNLIMITED";
  if (minutes >= 1440)
    return fmt::format("{}-{:02}:{:02}:00", minutes / 1440, minutes / 60 % 24, minutes % 60);
  if (minutes >= 60) return fmt::format("{}:{:02}:00", minutes / 60, minutes % 60);
  return fmt::format("{}:00", minutes);
}

}  // namespace confc
