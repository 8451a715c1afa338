#include "compiler/source/diagnostic.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/secrets.h"

namespace confc {

std::string_view to_string(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

RelatedLocation related_location(Location location, std::string role) {
  location.text.clear();
  return {std::move(location), std::move(role)};
}

std::string to_string(const RelatedLocation& related) {
  return fmt::format("{} is at {}:{}.", related.role, related.location.file, related.location.line);
}

void relocate(Diagnostic& diagnostic, const Origin& origin) {
  diagnostic.location = origin(diagnostic.location);
  diagnostic.location.text = hide_passwords(diagnostic.location.text);
  if (auto& related = diagnostic.related)
    related = related_location(origin(related->location), related->role);
}

std::string advice_of(const Diagnostic& diagnostic) {
  if (!diagnostic.related) return diagnostic.remedy;
  return to_string(*diagnostic.related) + (diagnostic.remedy.empty() ? "" : " ") + diagnostic.remedy;
}

Error error_of(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  return {diagnostic.message, at.file, at.line, at.column, advice_of(diagnostic)};
}

Error error_of(std::span<const Diagnostic> diagnostics) {
  Error error = error_of(diagnostics.front());
  for (const Diagnostic& other : diagnostics.subspan(1)) error.others.push_back(error_of(other));
  return error;
}

bool has_errors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::error; });
}

}  // namespace confc
