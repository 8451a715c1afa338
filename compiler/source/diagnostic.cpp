#include "compiler/source/diagnostic.h"

#include <algorithm>

namespace confc {

std::string_view to_string(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

Error error_of(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  return {diagnostic.message, at.file, at.line, at.column, diagnostic.remedy};
}

bool has_errors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::error; });
}

}  // namespace confc
