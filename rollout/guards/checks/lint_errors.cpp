#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_lint_errors(const FleetFacts& /*facts*/, const Plan& plan, Objections& objections) {
  const auto errors = std::ranges::count(plan.diagnostics, Severity::error, &Diagnostic::severity);
  if (errors == 0) return;
  objections.refuse(
      fmt::format("lint finds {} for Slurm {}", counted(static_cast<std::uint64_t>(errors), "error"),
                  to_string(plan.after.release())),
      "Correct the files.");
}

}  // namespace

extern const Guard lint_errors_guard{
    .name = "lint",
    .override_flag = "--allow-lint-errors",
    .override_help = "Roll out files in which lint finds errors",
    .check = check_lint_errors,
};

}  // namespace confc::rollout
