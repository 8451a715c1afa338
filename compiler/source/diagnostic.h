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
};

// A fix is safe when it keeps what the author evidently meant. Only safe fixes are applied.
struct Fix {
  std::string description;
  std::vector<Edit> edits;
  bool safe = false;
};

struct Diagnostic {
  std::string rule;
  Severity severity = Severity::error;
  Location location;
  std::string message;
  std::string remedy;
  Stops stops;
  std::optional<Fix> fix;
  bool assumes_release = false;  // nobody named the release, and another one would take the line
};

// Moves a place in a generated file to the line of the spec that it comes from.
using Origin = std::function<Location(const Location&)>;

// For a command that cannot go on past the finding.
Error error_of(const Diagnostic& diagnostic);

bool has_errors(std::span<const Diagnostic> diagnostics);

}  // namespace confc
