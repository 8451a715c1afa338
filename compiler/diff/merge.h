#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace confc::diff {

// `base` with the edits of both `ours` and `theirs`. Empty when they edit the same line in different ways.
std::optional<std::string> merged(std::string_view base, std::string_view ours, std::string_view theirs);

}  // namespace confc::diff
