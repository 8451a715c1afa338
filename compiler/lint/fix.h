#pragma once

#include <map>
#include <span>
#include <string>

#include "compiler/model/config.h"
#include "compiler/source/diagnostic.h"

namespace confc::lint {

// The new bytes of each file that the safe fixes change, by path. Of two fixes that touch, the second is
// left for the next round, so callers lint again until nothing changes.
std::map<std::string, std::string> apply_safe_fixes(const Config& config,
                                                    std::span<const Diagnostic> diagnostics);

}  // namespace confc::lint
