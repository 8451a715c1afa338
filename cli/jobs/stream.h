#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cli/command.h"

namespace confc::cli {

// Hands over a text file, a pipe or (for "-") standard input in pieces that end with a line, so that
// a file of any size can be read. An error from `take` ends the reading. The file's own bytes are
// added to `bytes`, if that is given.
Result<void> stream_text(const std::string& path, Console& console,
                         const std::function<Result<void>(std::string_view)>& take,
                         std::string* bytes = nullptr);

}  // namespace confc::cli
