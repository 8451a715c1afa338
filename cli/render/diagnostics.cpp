#include "cli/render/diagnostics.h"

#include <algorithm>
#include <map>
#include <ostream>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/render/style.h"
#include "compiler/schema/release.h"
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

auto wording_of(const Diagnostic& d) {
  return std::tuple_cat(std::tie(d.location.file, d.rule, d.severity, d.message, d.remedy),
                        std::tuple(d.related ? to_string(*d.related) : ""));
}

// "3 more like it, on lines 4, 5, 9"
std::string others_like(const std::vector<const Diagnostic*>& alike) {
  constexpr std::size_t most_lines = 12;
  std::vector<int> lines;
  for (const Diagnostic* other : std::span(alike).subspan(1)) {
    if (lines.empty() || lines.back() != other->location.line) lines.push_back(other->location.line);
  }
  return fmt::format("{} more like it, on line{} {}{}", alike.size() - 1, lines.size() > 1 ? "s" : "",
                     fmt::join(std::span(lines).first(std::min(lines.size(), most_lines)), ", "),
                     lines.size() > most_lines ? " and others" : "");
}

}  // namespace

void print_error(const Console& console, const Error& error) {
  Error first = error;
  first.others.clear();
  console.err << "confc: error: " << printable(to_string(first)) << '\n';
  for (const Error& other : error.others) print_error(console, other);
}

void print_diagnostics(const Console& console, std::span<const Diagnostic> diagnostics) {
  constexpr std::size_t most_repeats = 3;
  std::map<decltype(wording_of(diagnostics.front())), std::vector<const Diagnostic*>> by_wording;
  for (const Diagnostic& found : diagnostics) by_wording[wording_of(found)].push_back(&found);
  for (const Diagnostic& found : diagnostics) {
    const std::vector<const Diagnostic*>& alike = by_wording[wording_of(found)];
    if (alike.size() > most_repeats && alike.front() != &found) continue;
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
    if (found.related) text += fmt::format("      = {}\n", printable(to_string(*found.related)));
    if (found.stops.only_invalid && !found.stops.slurmctld) {
      text += "      = slurmd starts, but the node registers as invalid and gets no jobs.\n";
    } else if (const auto daemons = stopped_daemons(found.stops); !daemons.empty()) {
      text += fmt::format("      = Stops {}.\n", join(daemons, " and "));
    }
    if (!found.remedy.empty()) text += fmt::format("      = {}\n", printable(found.remedy));
    if (alike.size() > most_repeats) text += fmt::format("      = {}.\n", others_like(alike));
    console.out << text << '\n';
  }
}

void print_assumed_release(const Console& console) {
  console.out
      << "Slurm " << to_string(newest_release)
      << " was assumed. Name yours with --slurm-version, or as slurm_version in .confc.yaml or a spec.\n";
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
    if (found.stops.only_invalid) list.back()["invalid_node"] = true;
    if (!found.related) continue;
    const Location& other = found.related->location;
    list.back()["related"] = {{"file", other.file},
                              {"line", other.line},
                              {"column", other.column},
                              {"message", found.related->role}};
  }
  return list;
}

}  // namespace confc::cli
