#include "compiler/spec/findings.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "compiler/lint/secrets.h"
#include "compiler/source/text.h"

namespace confc::spec {
namespace {

// Rules name a second place as "line 12" or "gres.conf:12". What stands in backquotes is the user's text.
std::string with_spec_lines(std::string_view text, const std::string& file, const Compiled& compiled) {
  std::string result;
  bool quoted = false;
  while (!text.empty()) {
    const auto named = std::ranges::find_if(generated_names, [&](std::string_view name) {
      return text.starts_with(name) && text.substr(name.size()).starts_with(':');
    });
    const bool elsewhere = named != generated_names.end();
    const std::size_t lead = elsewhere ? named->size() + 1 : text.starts_with("line ") ? 5 : 0;
    const std::size_t end = std::min(text.find_first_not_of("0123456789", lead), text.size());
    const auto line = quoted || lead == 0 ? std::nullopt : parse_decimal(text.substr(lead, end - lead));
    if (line) {
      const Location generated{elsewhere ? std::string(*named) : file, static_cast<int>(*line)};
      result += "line " + std::to_string(compiled.origin(generated).line);
    } else {
      quoted = quoted != (text.front() == '`');
      result += text.front();
    }
    text.remove_prefix(line ? end : 1);
  }
  return result;
}

}  // namespace

std::vector<Diagnostic> findings_in_spec(std::vector<Diagnostic> diagnostics, const Compiled& compiled) {
  for (Diagnostic& diagnostic : diagnostics) {
    diagnostic.message = with_spec_lines(diagnostic.message, diagnostic.location.file, compiled);
    diagnostic.remedy = with_spec_lines(diagnostic.remedy, diagnostic.location.file, compiled);
    diagnostic.location = compiled.origin(diagnostic.location);
    diagnostic.location.text = lint::hide_passwords(diagnostic.location.text);
    diagnostic.fix.reset();
  }
  // Several generated lines may come from one of the spec's, as those of a node type do.
  const auto identity = [](const Diagnostic& d) {
    return std::tie(d.location.file, d.location.line, d.location.column, d.rule, d.message);
  };
  std::ranges::stable_sort(diagnostics, {}, identity);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, identity).begin(), diagnostics.end());
  return diagnostics;
}

}  // namespace confc::spec
