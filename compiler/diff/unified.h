#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/edit.h"

namespace confc::diff {

// A unified diff of two texts with three lines of context, as `patch` reads it. Empty when they are equal.
std::string unified(std::string_view before, std::string_view after, std::string_view before_name,
                    std::string_view after_name);

// The runs of whole lines to replace in the first text, in order.
std::vector<Edit> line_edits(std::string_view before, std::string_view after);

}  // namespace confc::diff
