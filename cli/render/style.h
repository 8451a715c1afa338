#pragma once

#include <string>
#include <string_view>

#include "cli/command.h"

namespace confc::cli {

enum class Style { bold, dim, red, green, yellow, cyan };

// The text, coloured when the console takes colour.
std::string styled(const Console& console, Style style, std::string_view text);

}  // namespace confc::cli
