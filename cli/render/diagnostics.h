#pragma once

#include <span>

#include "cli/command.h"
#include "cli/render/json.h"
#include "compiler/source/diagnostic.h"

namespace confc::cli {

void print_error(const Console& console, const Error& error);

// Each finding with its line, a caret and the remedy. Many that say the same are printed as one.
void print_diagnostics(const Console& console, std::span<const Diagnostic> diagnostics);

// Says how to name the release, for findings that assume one.
void print_assumed_release(const Console& console);

// The array that stands under "diagnostics".
Json diagnostics_json(std::span<const Diagnostic> diagnostics);

}  // namespace confc::cli
