#pragma once

#include <span>

#include "cli/command.h"
#include "cli/render/json.h"
#include "compiler/source/diagnostic.h"

namespace confc::cli {

void print_error(const Console& console, const Error& error);

// Each finding with its line, a caret and the remedy.
void print_diagnostics(const Console& console, std::span<const Diagnostic> diagnostics);

// The array that stands under "diagnostics".
Json diagnostics_json(std::span<const Diagnostic> diagnostics);

}  // namespace confc::cli
