#include "cli/input.h"
#include "cli/render/diagnostics.h"

namespace confc::cli {
namespace {

Result<Exit> run_lint(const Arguments& arguments, Console& console) {
  const auto input = read_input(arguments.value("FILE", "."), arguments);
  if (!input) return fail(input.error());
  const auto diagnostics = lint_input(*input);
  if (arguments.value("--format") == "json") {
    print_json(console.out, {{"diagnostics", diagnostics_json(diagnostics)}});
  } else {
    print_diagnostics(console, diagnostics);
  }
  return has_errors(diagnostics) ? Exit::no : Exit::ok;
}

}  // namespace

extern const Command lint_command{
    .name = "lint",
    .summary = "Predict what Slurm will make of a configuration",
    .example = "confc lint slurm.conf",
    .operands = [] { return std::vector<Operand>{{"FILE", "A slurm.conf or its folder", false}}; },
    .options = [] { return with_input_options({format_option()}); },
    .run = run_lint,
};

}  // namespace confc::cli
