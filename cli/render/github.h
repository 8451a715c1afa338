#pragma once

#include <iosfwd>
#include <span>

#include "compiler/source/diagnostic.h"

namespace confc::cli {

// Workflow commands that GitHub Actions shows on the lines of a pull request.
void print_github_annotations(std::ostream& out, std::span<const Diagnostic> diagnostics);
void print_github_failure(std::ostream& out, const Error& error);

}  // namespace confc::cli
