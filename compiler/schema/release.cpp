#include "compiler/schema/release.h"

#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc {

std::string_view to_string(Release release) {
  constexpr std::array<std::string_view, all_releases.size()> names{
      "20.11", "21.08", "22.05", "23.02", "23.11", "24.05", "24.11", "25.05", "25.11", "26.05"};
  return names[static_cast<std::size_t>(release)];
}

std::optional<Release> parse_release(std::string_view text) {
  for (const Release release : all_releases) {
    const std::string_view name = to_string(release);
    if (text.starts_with(name) && (text.size() == name.size() || text[name.size()] == '.')) return release;
  }
  return std::nullopt;
}

std::string to_string(ReleaseSet releases) {
  std::vector<std::string> runs;
  for (std::size_t first = 0; first < all_releases.size(); ++first) {
    if (!releases.contains(all_releases[first])) continue;
    std::size_t last = first;
    while (last + 1 < all_releases.size() && releases.contains(all_releases[last + 1])) ++last;
    runs.emplace_back(to_string(all_releases[first]));
    if (last > first) runs.back() += fmt::format(" to {}", to_string(all_releases[last]));
    first = last;
  }
  return runs.empty() ? "no release" : join(runs, ", ");
}

}  // namespace confc
