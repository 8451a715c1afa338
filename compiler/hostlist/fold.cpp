#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/inspect.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

// Only a number at the end of a name is folded: releases before 23.11 refuse text after the last bracket.
struct NumberedName {
  std::string_view prefix;
  std::string_view digits;
};

NumberedName split_number(std::string_view name) {
  const std::size_t at = name.find_last_not_of("0123456789") + 1;
  if (name.size() - at > 18 || name.find('[') != std::string_view::npos) return {name, {}};
  return {name.substr(0, at), name.substr(at)};
}

// Whether counting `steps` up from `low` spells `digits`, zero padding included: 08 and 2 give 10, not 010.
bool continues_range(std::string_view low, std::uint64_t steps, std::string_view digits) {
  return steps < max_range_size && parse_decimal(digits) == *parse_decimal(low) + steps &&
         (digits.size() == low.size() || (digits.size() > low.size() && digits.front() != '0'));
}

std::string fold_numbers(std::span<const std::string_view> numbers) {
  std::string text;
  for (std::size_t first = 0; first < numbers.size();) {
    std::size_t end = first + 1;
    while (end < numbers.size() && continues_range(numbers[first], end - first, numbers[end])) ++end;
    if (first > 0) text += ',';
    text += numbers[first];
    if (end > first + 1) text += fmt::format("-{}", numbers[end - 1]);
    first = end;
  }
  return text;
}

std::string_view leading_digits(std::string_view text) {
  return text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin()));
}

}  // namespace

std::string fold_hosts(std::span<const std::string> names) {
  std::string list;
  std::vector<std::string_view> numbers;
  for (std::size_t at = 0; at < names.size(); at += numbers.size()) {
    const NumberedName first = split_number(names[at]);
    numbers = {first.digits};
    while (!first.digits.empty() && at + numbers.size() < names.size()) {
      const NumberedName next = split_number(names[at + numbers.size()]);
      if (next.prefix != first.prefix || next.digits.empty()) break;
      numbers.push_back(next.digits);
    }
    if (at > 0) list += ',';
    list += numbers.size() == 1 ? names[at] : fmt::format("{}[{}]", first.prefix, fold_numbers(numbers));
  }
  return list;
}

std::vector<std::string> distinct_hosts(std::vector<std::string> names) {
  if (!std::ranges::is_sorted(names, host_less)) std::ranges::sort(names, host_less);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::string fold_host_set(std::vector<std::string> names) {
  return fold_hosts(distinct_hosts(std::move(names)));
}

// This is also the order of slurmctld's node table, in which numbers with a leading zero come first.
bool host_less(std::string_view a, std::string_view b) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  std::size_t number = same;
  while (number > 0 && is_digit(a[number - 1])) --number;
  const std::string_view x = leading_digits(a.substr(number));
  const std::string_view y = leading_digits(b.substr(number));
  if (!x.empty() && !y.empty() && x != y)
    return x.size() != y.size() && x.front() != '0' && y.front() != '0' ? x.size() < y.size() : x < y;
  if (same < a.size() && same < b.size()) return a[same] < b[same];
  return a.size() < b.size();
}

}  // namespace confc
