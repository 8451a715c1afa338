#include <algorithm>
#include <cstdint>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/inspect.h"
#include "compiler/hostlist/series.h"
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

std::string_view leading_digits(std::string_view text) {
  return text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin()));
}

}  // namespace

void HostFolder::add(std::string_view first, std::size_t count) {
  add_name(first);
  for (std::size_t done = 1; done < count;) {
    const std::size_t more =
        names_ == 0 ? 0 : std::min<std::size_t>(count - done, max_range_size - range_size_);
    if (more == 0) {
      add_name(name_in_series(first, done++));
      continue;
    }
    high_ = name_in_series(high_, more);
    range_size_ += more;
    names_ += more;
    done += more;
  }
}

std::string HostFolder::list() && {
  end_bracket();
  return std::move(list_);
}

void HostFolder::add_name(std::string_view name) {
  const auto [prefix, digits] = split_number(name);
  if (names_ == 0 || digits.empty() || prefix != prefix_) {
    end_bracket();
    if (!std::exchange(is_empty_, false)) list_ += ',';
    list_ += prefix;
    if (digits.empty()) return;
    prefix_ = prefix;
  } else if (!continues_range(low_, range_size_, digits)) {
    end_range();
  }
  if (range_size_++ == 0) low_ = digits;
  high_ = digits;
  ++names_;
}

void HostFolder::end_range() {
  if (!ranges_.empty()) ranges_ += ',';
  ranges_ += low_;
  if (range_size_ > 1) ranges_.append("-").append(high_);
  range_size_ = 0;
}

void HostFolder::end_bracket() {
  if (names_ == 0) return;
  end_range();
  list_ += names_ == 1 ? ranges_ : '[' + ranges_ + ']';
  ranges_.clear();
  names_ = 0;
}

std::string fold_hosts(std::span<const std::string> names) {
  HostFolder folder;
  for (const std::string& name : names) folder.add(name);
  return std::move(folder).list();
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
