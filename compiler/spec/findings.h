#pragma once

#include <vector>

#include "compiler/source/diagnostic.h"
#include "compiler/spec/compile.h"

namespace confc::spec {

// Findings in generated files, as findings in the spec: at its lines, in its order, and each once.
std::vector<Diagnostic> findings_in_spec(std::vector<Diagnostic> diagnostics, const Compiled& compiled);

}  // namespace confc::spec
