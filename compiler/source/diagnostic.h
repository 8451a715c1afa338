#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/edit.h"
#include "compiler/source/result.h"
#include "compiler/source/source.h"

namespace confc {

// error: a daemon will not start, or a node registers as invalid.
// warning: Slurm starts, but complains, ignores the line or harms users.
// note: advice.
enum class Severity { note, warning, error };

std::string_view to_string(Severity severity);

// The daemons that will not start. `slurmd` also covers a node that registers as invalid.
struct Stops {
  bool slurmctld = false;
  bool slurmd = false;
  bool slurmdbd = false;
  bool only_invalid = false;  // with `slurmd`: it does start, and slurmctld refuses what it reports
};

// A fix is safe when it keeps what the author evidently meant. Only safe fixes are applied.
struct Fix {
  std::string description;
  std::vector<Edit> edits;
  bool safe = false;
};

// A second place that a finding is about, such as the first of two definitions.
struct RelatedLocation {
  Location location;  // without the text of its line
  std::string role;   // what stands there, as the subject of a sentence: "The first definition"
};

RelatedLocation related_location(Location location, std::string role);
// "The first definition is at nodes.conf:7."
std::string to_string(const RelatedLocation& related);

struct Diagnostic {
  std::string rule;
  Severity severity = Severity::error;
  Location location;
  std::string message;
  std::string remedy;
  Stops stops;
  std::optional<Fix> fix;
  bool assumes_release = false;  // nobody named the release, and another one would take the line
  std::optional<RelatedLocation> related;
};

// Moves a place in a generated file to the line of the spec that it comes from.
using Origin = std::function<Location(const Location&)>;

// Moves both places of a diagnostic.
void relocate(Diagnostic& diagnostic, const Origin& origin);

// The second place, if any, and the remedy, for formats that have one field for both.
std::string advice_of(const Diagnostic& diagnostic);

// For a command that cannot go on past these findings, of which there is at least one.
Error error_of(const Diagnostic& diagnostic);
Error error_of(std::span<const Diagnostic> diagnostics);

bool has_errors(std::span<const Diagnostic> diagnostics);

}  // namespace confc
