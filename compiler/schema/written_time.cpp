#include "compiler/schema/written_time.h"

#include <array>
#include <limits>
#include <vector>

#include "compiler/source/text.h"

namespace confc {
namespace {

// The numbers between colons; empty when one is missing or absurd.
std::vector<std::int64_t> clock_fields(std::string_view text) {
  std::vector<std::int64_t> fields;
  for (const std::string_view field : split_fields(text, ':')) {
    const auto number = parse_decimal(field);
    if (!number || *number > std::numeric_limits<std::uint32_t>::max()) return {};
    fields.push_back(static_cast<std::int64_t>(*number));
  }
  return fields;
}

}  // namespace

std::optional<std::int64_t> written_seconds(std::string_view text) {
  constexpr std::int64_t day = 86400;
  // Slurm reads a leading dash as the sign of a number of days.
  if (text.starts_with('-')) {
    const auto days = clock_fields(text.substr(1));
    return days.size() == 1 && text != "-1" ? std::optional(-days.front() * day) : std::nullopt;
  }
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  const auto days = has_days ? clock_fields(text.substr(0, dash)) : std::vector<std::int64_t>{0};
  const std::string_view clock = has_days ? text.substr(dash + 1) : text;
  const auto fields = has_days && clock.empty() ? std::vector<std::int64_t>{0} : clock_fields(clock);
  if (days.size() != 1 || fields.empty() || fields.size() > 3) return std::nullopt;
  constexpr std::array<std::int64_t, 3> units{3600, 60, 1};
  std::size_t unit = has_days || fields.size() == 3 ? 0 : 1;
  std::int64_t seconds = days.front() * day;
  for (const std::int64_t field : fields) seconds += field * units[unit++];
  return seconds;
}

}  // namespace confc
