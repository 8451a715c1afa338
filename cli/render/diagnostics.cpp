#include "cli/render/diagnostics.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/render/style.h"
#include "compiler/source/text.h"
#include "compiler/source/unicode.h"

namespace confc::cli {
namespace {

// A line and the carets under it. A long line is cut to the part around the carets.
std::pair<std::string, std::string> excerpt_of(const Location& at) {
  constexpr int max_columns = 140;
  const int first = at.column + std::min(at.width, 40) > max_columns ? at.column - 60 : 1;
  std::string text = first > 1 ? "..." : "";
  std::string carets(text.size(), ' ');
  std::string_view rest = at.text;
  for (int column = 1; !rest.empty() && column < first + max_columns; ++column) {
    const std::string_view character = rest.substr(0, first_character(rest).size);
    rest.remove_prefix(character.size());
    if (column < first) continue;
    const std::string shown = character == "\t" ? " " : printable(character);
    text += shown;
    if (column < at.column + at.width) carets.append(count_characters(shown), column < at.column ? ' ' : '^');
  }
  if (!carets.ends_with('^')) carets += '^';
  return {rest.empty() ? text : text + "...", carets};
}

std::vector<std::string> stopped_daemons(Stops stops) {
  std::vector<std::string> names;
  if (stops.slurmctld) names.emplace_back("slurmctld");
  if (stops.slurmd) names.emplace_back("slurmd");
  if (stops.slurmdbd) names.emplace_back("slurmdbd");
  return names;
}

}  // namespace

void print_error(const Console& console, const Error& error) {
  console.err << "confc: error: " << printable(to_string(error)) << '\n';
}

void print_diagnostics(const Console& console, std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& found : diagnostics) {
    const Location& at = found.location;
    const Style colour = found.severity == Severity::error     ? Style::red
                         : found.severity == Severity::warning ? Style::yellow
                                                               : Style::cyan;
    std::string text = fmt::format(
        "{} {} {} {}\n",
        styled(console, Style::bold, fmt::format("{}:{}:{}:", printable(at.file), at.line, at.column)),
        styled(console, colour, fmt::format("{}:", to_string(found.severity))), printable(found.message),
        styled(console, Style::dim, "[" + found.rule + "]"));
    if (!at.text.empty()) {
      const auto [line, carets] = excerpt_of(at);
      text += fmt::format("{:>5} | {}\n      | {}\n", at.line, line, styled(console, colour, carets));
    }
    if (const auto daemons = stopped_daemons(found.stops); !daemons.empty()) {
      text += fmt::format("      = Stops {}.\n", join(daemons, " and "));
    }
    if (!found.remedy.empty()) text += fmt::format("      = {}\n", printable(found.remedy));
    console.out << text << '\n';
  }
}

Json diagnostics_json(std::span<const Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& found : diagnostics) {
    list.push_back({{"rule", found.rule},
                    {"severity", to_string(found.severity)},
                    {"file", found.location.file},
                    {"line", found.location.line},
                    {"column", found.location.column},
                    {"message", printable(found.message)},
                    {"remedy", printable(found.remedy)},
                    {"stops", stopped_daemons(found.stops)},
                    {"fixable", found.fix && found.fix->safe}});
  }
  return list;
}

}  // namespace confc::cli
