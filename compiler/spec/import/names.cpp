#include "compiler/spec/import/names.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::spec {

void UniqueNames::reserve(const std::string& name) { taken_.insert(to_lower(name)); }

std::string UniqueNames::take(const std::string& wanted) {
  std::string name = wanted;
  int& number = numbers_.try_emplace(wanted, 1).first->second;
  while (!taken_.insert(to_lower(name)).second) name = fmt::format("{}-{}", wanted, ++number);
  return name;
}

std::string stem_of(std::string_view name) {
  const std::string_view host = name.substr(0, name.find('.'));
  const std::size_t last = host.find_last_not_of("0123456789-_");
  return last == std::string_view::npos ? "nodes" : std::string(host.substr(0, last + 1));
}

std::string common_prefix(const std::vector<std::string>& names) {
  const auto [first, last] = std::ranges::minmax(names);
  if (first == last) return first;
  std::string prefix(first.begin(), std::ranges::mismatch(first, last).in1);
  prefix.resize(prefix.find_last_not_of("0123456789-_.") + 1);
  // It must end where a word does in one of the names: "p" is no word of pigeon and pelican.
  const auto ends_a_word = [&](const std::string& name) {
    return name.size() == prefix.size() ||
           name.find_first_of("0123456789-_.", prefix.size()) == prefix.size();
  };
  return prefix.size() >= 4 || std::ranges::any_of(names, ends_a_word) ? prefix : "";
}

}  // namespace confc::spec
