#include "cli/render/style.h"

#include <array>

#include <fmt/format.h>

namespace confc::cli {

std::string styled(const Console& console, Style style, std::string_view text) {
  constexpr std::array<std::string_view, 6> codes{"1", "2", "1;31", "32", "1;33", "36"};
  if (!console.colour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(style)], text);
}

}  // namespace confc::cli
