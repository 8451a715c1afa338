#pragma once

#include <span>

#include "cli/render/json.h"
#include "compiler/source/diagnostic.h"

namespace confc::cli {

// A SARIF 2.1.0 log, for code scanning.
Json sarif_log(std::span<const Diagnostic> diagnostics);

}  // namespace confc::cli
