#pragma once

#include <string>
#include <string_view>

// Text as code, in which no markup, HTML or mention takes effect.
namespace confc::cli {

// One line, which may stand in a table's cell.
std::string code_cell(std::string_view text);
std::string code_block(std::string_view text, std::string_view language = {});

}  // namespace confc::cli
