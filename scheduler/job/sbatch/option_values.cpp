#include "scheduler/job/sbatch/option_values.h"

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <string>
#include <utility>

#include "compiler/source/text.h"

namespace confc {
namespace {

constexpr std::uint64_t largest_count = std::numeric_limits<std::int32_t>::max();
// Far above any real amount, and low enough that products with CPU counts cannot overflow.
constexpr std::uint64_t largest_amount = std::uint64_t{1} << 46;

// "48gb" is {48, "gb"}.
std::optional<std::pair<std::uint64_t, std::string>> number_and_unit(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  const auto number = parse_decimal(digits);
  if (!number) return std::nullopt;
  return std::pair{*number, to_lower(text.substr(digits.size()))};
}

// Multiplies by 1024 for each step that `unit` stands into `units`, counting from 1.
std::optional<std::uint64_t> scaled(std::uint64_t number, std::string_view unit, std::string_view units) {
  std::size_t steps = 0;
  if (!unit.empty()) {
    if (unit.size() > 1 || units.find(unit) == std::string_view::npos) return std::nullopt;
    steps = units.find(unit) + 1;
  }
  if (number > largest_amount >> (10 * steps)) return std::nullopt;
  return number << (10 * steps);
}

std::optional<std::uint64_t> parse_scaled(std::string_view text, std::string_view units) {
  const auto parts = number_and_unit(text);
  return parts ? scaled(parts->first, parts->second, units) : std::nullopt;
}

std::optional<std::uint32_t> parse_node_count(std::string_view text) {
  const auto count = parse_scaled(trim(text), "km");
  if (!count || *count > largest_count) return std::nullopt;
  return static_cast<std::uint32_t>(*count);
}

std::optional<NodeCountRange> parse_node_sizes(std::string_view text) {
  constexpr std::uint32_t largest_listed = 16'384;
  std::set<std::uint32_t> counts;
  for (const std::string_view piece : split(text)) {
    const std::size_t colon = piece.find(':');
    const auto ends = split_fields(piece.substr(0, colon), '-');
    const auto step = colon == std::string_view::npos ? 1 : parse_count(piece.substr(colon + 1));
    if (ends.empty() || ends.size() > 2 || step.value_or(0) == 0) return std::nullopt;
    const auto first = parse_count(ends.front());
    const auto last = parse_count(ends.back());
    if (!first || !last || *last >= largest_listed) return std::nullopt;
    // With a step, Slurm leaves out the end: 1-5:2 is 1 and 3.
    for (std::uint32_t count = *first; count < *last + (colon == std::string_view::npos ? 1 : 0);
         count += *step)
      counts.insert(count);
  }
  if (counts.empty() || *counts.rbegin() == 0) return std::nullopt;
  return NodeCountRange{*counts.begin(), *counts.rbegin(), {counts.begin(), counts.end()}};
}

std::optional<GresRequest> parse_gres_item(std::string_view item, GresRequest::Per per) {
  if (item.starts_with("gres:") || item.starts_with("gres/")) item.remove_prefix(5);
  const auto fields = split_fields(item, ':');
  if (fields.empty() || fields.size() > 3) return std::nullopt;
  if (std::ranges::any_of(fields, &std::string_view::empty)) return std::nullopt;
  GresRequest request{.per = per, .name = std::string(fields[0])};
  if (fields.size() == 1) return request;
  const auto count = parse_scaled(fields.back(), "kmgt");
  const bool is_number = std::ranges::all_of(fields.back(), is_digit);
  if (!count && (fields.size() == 3 || is_number)) return std::nullopt;
  if (!count || fields.size() == 3) request.type = fields[1];
  request.count = count.value_or(1);
  return request;
}

std::optional<Distribution::Pattern> parse_order(std::string_view word, Distribution::Pattern fallback) {
  if (word == "*") return fallback;
  if (word == "block") return Distribution::Pattern::block;
  if (word == "cyclic") return Distribution::Pattern::cyclic;
  if (word == "fcyclic") return Distribution::Pattern::full_cyclic;
  return std::nullopt;
}

bool read_orders(std::string_view text, Distribution& distribution) {
  using enum Distribution::Pattern;
  if (text == "arbitrary" || text == "hostfile") {
    distribution.nodes = arbitrary;
    return true;
  }
  const auto levels = split(text, ":");
  const std::array fields{&distribution.nodes, &distribution.sockets, &distribution.cores};
  if (levels.empty() || levels.size() > fields.size()) return false;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const std::array fallbacks{block, cyclic, distribution.sockets};
    const auto order = parse_order(levels[level], fallbacks[level]);
    if (!order) return false;
    *fields[level] = *order;
  }
  return distribution.nodes != full_cyclic;
}

bool read_dependency(std::string_view text, DependencyList& list) {
  using enum Dependency::Condition;
  static constexpr std::array<std::pair<std::string_view, Dependency::Condition>, 6> kinds{
      {{"after", after},
       {"afterany", after_any},
       {"afterok", after_ok},
       {"afternotok", after_not_ok},
       {"aftercorr", after_ok},
       {"afterburstbuffer", after_any}}};
  if (text == "singleton") {
    list.all.push_back({singleton});
    return true;
  }
  auto fields = split_fields(text, ':');
  if (fields.size() == 1) fields.insert(fields.begin(), "afterany");
  const auto kind = std::ranges::find_if(kinds, [&](const auto& known) { return known.first == fields[0]; });
  if (kind == kinds.end()) return false;
  list.simplified |= kind->first == "aftercorr";
  for (std::size_t at = 1; at < fields.size(); ++at) {
    const std::size_t end = fields[at].find_first_of("_+");  // an array's task, or a delay
    const auto job = parse_decimal(fields[at].substr(0, end));
    if (!job || *job == 0) return false;
    list.simplified |= end != std::string_view::npos;
    list.all.push_back({kind->second, *job});
  }
  return true;
}

}  // namespace

std::optional<std::uint32_t> parse_count(std::string_view text) {
  const auto count = parse_scaled(text, "");
  if (!count || *count > largest_count) return std::nullopt;
  return static_cast<std::uint32_t>(*count);
}

std::optional<std::uint64_t> parse_megabytes(std::string_view text) {
  auto parts = number_and_unit(text);
  if (!parts) return std::nullopt;
  auto& [number, unit] = *parts;
  if (unit.size() == 2 && unit.back() == 'b') unit.pop_back();
  if (unit == "k") return scaled(number / 1024 + (number % 1024 != 0 ? 1 : 0), "", "");
  return scaled(number, unit == "m" ? "" : unit, "gt");
}

std::optional<NodeCountRange> parse_node_range(std::string_view text) {
  if (text.find_first_of(",:") != std::string_view::npos) return parse_node_sizes(text);
  const std::size_t dash = text.find('-');
  const auto min = parse_node_count(text.substr(0, dash));
  if (!min) return std::nullopt;
  if (dash == std::string_view::npos) return NodeCountRange{*min, *min};
  const auto max = dash + 1 == text.size() ? 0U : parse_node_count(text.substr(dash + 1));
  if (!max || (*max != 0 && *max < *min)) return std::nullopt;
  return NodeCountRange{*min, *max};
}

std::optional<std::vector<GresRequest>> parse_gres_request(std::string_view text, GresRequest::Per per) {
  std::vector<GresRequest> requests;
  if (iequals(text, "none")) return requests;
  for (const std::string_view item : split(text)) {
    auto request = parse_gres_item(item, per);
    if (!request) return std::nullopt;
    if (request->count != 0) requests.push_back(std::move(*request));
  }
  return requests;
}

std::optional<std::vector<GresRequest>> parse_gpu_request(std::string_view text, GresRequest::Per per) {
  std::string items;
  for (const std::string_view item : split(text)) items.append("gpu:").append(item).append(",");
  return parse_gres_request(items, per);
}

std::optional<Distribution> parse_distribution(std::string_view text) {
  const std::string lower = to_lower(text);
  Distribution distribution;
  if (lower.starts_with("plane=")) {
    distribution.nodes = Distribution::Pattern::plane;
    distribution.plane_size = parse_count(lower.substr(6)).value_or(0);
    return distribution.plane_size == 0 ? std::nullopt : std::optional(distribution);
  }
  const auto pieces = split_fields(lower, ',');
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    if (pieces[at] == "pack" || pieces[at] == "nopack") continue;  // They only guide srun.
    if (at > 0 || !read_orders(pieces[at], distribution)) return std::nullopt;
  }
  return distribution;
}

std::optional<DependencyList> parse_dependencies(std::string_view text) {
  const std::string lower = to_lower(text);
  DependencyList list;
  list.any = lower.find('?') != std::string::npos;
  if (list.any && lower.find(',') != std::string::npos) return std::nullopt;
  if (lower == "0") return list;
  for (const std::string_view piece : split(lower, ",?")) {
    if (!read_dependency(piece, list)) return std::nullopt;
  }
  return list;
}

std::optional<std::uint64_t> parse_delay(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, std::uint64_t>, 6> units{
      {{"", 1}, {"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86400}, {"week", 604800}}};
  if (iequals(text, "now")) return 0;
  auto parts = istarts_with(text, "now+") ? number_and_unit(text.substr(4)) : std::nullopt;
  if (!parts || parts->first > largest_count) return std::nullopt;
  if (parts->second.ends_with('s')) parts->second.pop_back();
  for (const auto& [unit, seconds] : units) {
    if (unit == parts->second) return parts->first * seconds;
  }
  return std::nullopt;
}

}  // namespace confc
