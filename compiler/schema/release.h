#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace confc {

// Slurm's major releases, oldest first.
enum class Release { v20_11, v21_08, v22_05, v23_02, v23_11, v24_05, v24_11, v25_05, v25_11, v26_05 };

inline constexpr std::array all_releases{Release::v20_11, Release::v21_08, Release::v22_05, Release::v23_02,
                                         Release::v23_11, Release::v24_05, Release::v24_11, Release::v25_05,
                                         Release::v25_11, Release::v26_05};
inline constexpr Release oldest_release = all_releases.front();
inline constexpr Release newest_release = all_releases.back();

struct ReleaseSet {
  std::uint32_t bits = 0;

  // Both ends are included.
  static constexpr ReleaseSet between(Release first, Release last) {
    return {(2U << static_cast<unsigned>(last)) - (1U << static_cast<unsigned>(first))};
  }
  static constexpr ReleaseSet all() { return between(oldest_release, newest_release); }
  static constexpr ReleaseSet since(Release first) { return between(first, newest_release); }
  static constexpr ReleaseSet before(Release release) { return {(1U << static_cast<unsigned>(release)) - 1}; }

  constexpr bool contains(Release release) const {
    return ((bits >> static_cast<unsigned>(release)) & 1U) != 0;
  }
  constexpr bool empty() const { return bits == 0; }
  bool operator==(const ReleaseSet&) const = default;
};

// Takes "22.05" or "22.05.8".
std::optional<Release> parse_release(std::string_view text);
std::string_view to_string(Release release);
// "20.11 to 23.02"
std::string to_string(ReleaseSet releases);

}  // namespace confc
