#pragma once

#include <string>
#include <string_view>

#include "cli/simulation/tables.h"

namespace confc::cli {

// Text that stays text in HTML and SVG.
std::string html_text(std::string_view bytes);

// With headers in plain words. It is empty for a table without rows.
std::string html_table(const TextTable& rows);

// `style` is a class of the style sheet.
std::string legend_key(std::string_view style, std::string_view text);

}  // namespace confc::cli
