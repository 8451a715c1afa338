#include "compiler/schema/value.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "compiler/schema/written_time.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

bool means_no_limit(std::string_view text) { return iequals(text, "UNLIMITED") || iequals(text, "INFINITE"); }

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
  // Slurm holds the seconds in a signed int, and refuses a time that comes out below zero.
  const auto seconds = static_cast<std::int32_t>(written_seconds(text).value_or(-1));
  return seconds < 0 ? std::nullopt : std::optional(static_cast<std::uint64_t>(seconds));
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
