#pragma once

#include <span>

#include "cli/render/json.h"
#include "compiler/source/diagnostic.h"

namespace confc::cli {

// A SARIF 2.1.0 log, for code scanning.
// With `failures`, inputs that could not be read, the log says that the run did not succeed.
Json sarif_log(std::span<const Diagnostic> diagnostics, std::span<const Error> failures = {});

}  // namespace confc::cli
