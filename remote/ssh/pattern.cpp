#include "remote/ssh/pattern.h"

#include "compiler/source/text.h"

namespace confc::remote {
namespace {

template <typename Patterns>
bool matches_unless_negated(const Patterns& patterns, std::string_view name) {
  bool matched = false;
  for (const std::string_view pattern : patterns) {
    if (!pattern.starts_with('!')) {
      matched = matched || matches_wildcard(pattern, name);
    } else if (matches_wildcard(pattern.substr(1), name)) {
      return false;
    }
  }
  return matched;
}

}  // namespace

bool matches_wildcard(std::string_view pattern, std::string_view name) {
  std::size_t at = 0;
  std::size_t star = std::string_view::npos;
  std::size_t star_end = 0;
  for (std::size_t next = 0; next < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      star = at++;
      star_end = next;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == name[next])) {
      ++at;
      ++next;
    } else if (star != std::string_view::npos) {
      at = star + 1;
      next = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

bool matches_patterns(std::span<const std::string> patterns, std::string_view name) {
  return matches_unless_negated(patterns, name);
}

bool matches_pattern_list(std::string_view patterns, std::string_view name) {
  return matches_unless_negated(split(patterns), name);
}

}  // namespace confc::remote
