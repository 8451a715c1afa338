#include "cli/render/github.h"

#include <ostream>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::cli {
namespace {

std::string github_escaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped += special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return escaped;
}

}  // namespace

void print_github_annotations(std::ostream& out, std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& found : diagnostics) {
    const Location& at = found.location;
    out << fmt::format("::{} file={},line={},col={},endColumn={},title={}::{}\n",
                       found.severity == Severity::note ? "notice" : to_string(found.severity),
                       github_escaped(at.file, "%\n:,"), at.line, at.column, at.column + at.width - 1,
                       found.rule, github_escaped(found.message + ". " + advice_of(found), "%\n"));
  }
}

void print_github_failure(std::ostream& out, const Error& error) {
  out << "::error" << (error.file.empty() ? "" : " file=" + github_escaped(error.file, "%\n:,"))
      << (!error.file.empty() && error.line > 0 ? fmt::format(",line={}", error.line) : "")
      << "::" << github_escaped(error.cause + ". " + error.remedy, "%\n") << '\n';
  for (const Error& other : error.others) print_github_failure(out, other);
}

}  // namespace confc::cli
