#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/inspect.h"
#include "compiler/hostlist/series.h"
#include "compiler/source/text.h"
#include "compiler/syntax/grammar.h"

namespace confc {
namespace {

using syntax::HostPart;
using syntax::HostRange;

// Far more than DNS allows; it bounds the memory that a list can ask for.
constexpr std::size_t max_name_bytes = 1024;

tl::unexpected<Error> fail_in_list(std::size_t offset, std::string cause) {
  return fail({.cause = std::move(cause), .column = static_cast<int>(offset) + 1});
}

bool is_one_name(std::string_view list) {
  return !list.empty() && list.size() <= max_name_bytes && std::ranges::none_of(list, [](char c) {
    return c == '[' || c == ',' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
  });
}

tl::unexpected<Error> explain_fault(std::string_view list, std::size_t fault) {
  const std::size_t open = list.rfind('[', fault == 0 ? 0 : fault - 1);
  if (open == std::string_view::npos) return fail_in_list(fault, "this is not a host list");
  const std::size_t close = list.find(']', open);
  if (close == std::string_view::npos) return fail_in_list(open, "`[` is never closed");
  return fail_in_list(fault, fmt::format("`{}` is not a list of numbers and ranges such as [1-4,7]",
                                         list.substr(open, std::min<std::size_t>(close + 1 - open, 40))));
}

// Saturates just above max_hosts, so that products cannot overflow.
Result<std::size_t> count_part(std::string_view list, const HostPart& part, HostListTraits& traits) {
  std::size_t count = part.ranges.empty() ? 1 : 0;
  for (const HostRange& range : part.ranges) {
    const auto low = parse_decimal(range.low.of(list));
    const auto high = parse_decimal(range.high.of(list));
    if (!low || !high) return fail_in_list(range.low.begin, "a number in this range is too large");
    if (*low > *high)
      return fail_in_list(range.low.begin, fmt::format("the range {}-{} runs backwards", *low, *high));
    const std::uint64_t size = std::min<std::uint64_t>(*high - *low, max_hosts) + 1;
    traits.longest_range = std::max(traits.longest_range, size);
    count = std::min(count + size, max_hosts + 1);
  }
  return count;
}

Result<HostListTraits> inspect_patterns(std::string_view list, const syntax::HostPatterns& parsed) {
  if (parsed.fault) return explain_fault(list, *parsed.fault);
  HostListTraits traits;
  for (const auto& pattern : parsed.patterns) {
    std::size_t product = 1;
    std::size_t bytes = 0;
    for (const HostPart& part : pattern) {
      const auto count = count_part(list, part, traits);
      if (!count) return fail(count.error());
      product = std::min(product * *count, max_hosts + 1);
      std::size_t digits = 0;
      for (const HostRange& range : part.ranges) digits = std::max(digits, range.low.of(list).size());
      bytes += part.text.of(list).size() + digits;
    }
    if (bytes > max_name_bytes) {
      return fail_in_list(pattern.front().text.begin,
                          fmt::format("a name is over {} bytes long", max_name_bytes));
    }
    traits.has_suffix |= pattern.size() > 1 && pattern.back().ranges.empty();
    traits.count += product;
    if (traits.count > max_hosts) return fail_in_list(0, "the list names more than 1,000,000 hosts");
  }
  return traits;
}

void expand_parts(std::string_view list, std::span<const HostPart> parts, std::string name,
                  std::vector<std::string>& names) {
  if (parts.empty()) {
    names.push_back(std::move(name));
    return;
  }
  name += parts.front().text.of(list);
  if (parts.front().ranges.empty()) return expand_parts(list, parts.subspan(1), std::move(name), names);
  for (const HostRange& range : parts.front().ranges) {
    const std::string_view low = range.low.of(list);
    const std::uint64_t first = *parse_decimal(low);
    const std::uint64_t count = *parse_decimal(range.high.of(list)) - first + 1;
    for (std::uint64_t i = 0; i < count; ++i) {
      expand_parts(list, parts.subspan(1), fmt::format("{}{:0{}}", name, first + i, low.size()), names);
    }
  }
}

// How many numbers, from this one on, have no more digits. It saturates above max_hosts.
std::uint64_t numbers_as_wide(std::string_view digits) {
  std::uint64_t higher = 0;
  for (const char digit : digits)
    higher = std::min<std::uint64_t>(higher * 10 + static_cast<unsigned>('9' - digit), max_hosts);
  return higher + 1;
}

void visit_parts(std::string_view list, std::span<const HostPart> parts, std::string name,
                 const SeriesVisitor& visit) {
  if (parts.empty()) {
    visit(name, 1);
    return;
  }
  name += parts.front().text.of(list);
  const std::span<const HostPart> rest = parts.subspan(1);
  if (parts.front().ranges.empty()) return visit_parts(list, rest, std::move(name), visit);
  const std::string_view suffix = rest.empty() ? "" : rest.front().text.of(list);
  const bool is_last_number = rest.empty() || (rest.size() == 1 && rest.front().ranges.empty() &&
                                               std::ranges::none_of(suffix, is_digit));
  for (const HostRange& range : parts.front().ranges) {
    const std::string_view low = range.low.of(list);
    const std::uint64_t first = *parse_decimal(low);
    const std::uint64_t count = *parse_decimal(range.high.of(list)) - first + 1;
    for (std::uint64_t i = 0; i < count;) {
      const std::string digits = fmt::format("{:0{}}", first + i, low.size());
      if (is_last_number) {
        i += visit((name + digits).append(suffix), std::min(count - i, numbers_as_wide(digits)));
      } else {
        visit_parts(list, rest, name + digits, visit);
        ++i;
      }
    }
  }
}

}  // namespace

Result<HostListTraits> inspect_hosts(std::string_view list) {
  if (is_one_name(list)) return HostListTraits{.count = 1};
  return inspect_patterns(list, syntax::parse_host_patterns(list));
}

Result<std::size_t> count_hosts(std::string_view list) {
  return inspect_hosts(list).map([](const HostListTraits& traits) { return traits.count; });
}

Result<std::vector<std::string>> expand_hosts(std::string_view list) {
  if (is_one_name(list)) return std::vector{std::string(list)};
  const syntax::HostPatterns parsed = syntax::parse_host_patterns(list);
  const auto traits = inspect_patterns(list, parsed);
  if (!traits) return fail(traits.error());
  std::vector<std::string> names;
  names.reserve(traits->count);
  for (const auto& pattern : parsed.patterns) expand_parts(list, pattern, {}, names);
  return names;
}

Result<void> visit_hosts(std::string_view list, const SeriesVisitor& visit) {
  if (is_one_name(list)) {
    visit(std::string(list), 1);
    return {};
  }
  const syntax::HostPatterns parsed = syntax::parse_host_patterns(list);
  if (const auto traits = inspect_patterns(list, parsed); !traits) return fail(traits.error());
  for (const auto& pattern : parsed.patterns) visit_parts(list, pattern, {}, visit);
  return {};
}

}  // namespace confc
