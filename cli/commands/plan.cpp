#include "rollout/plan/plan.h"

#include <ostream>

#include "cli/disk.h"
#include "cli/fleet/options.h"
#include "cli/fleet/plan_markdown.h"
#include "cli/fleet/roll_out.h"
#include "cli/input.h"
#include "compiler/source/encoding.h"
#include "rollout/plan/saved.h"

namespace confc::cli {
namespace {

bool may_overwrite(const std::string& path) {
  if (disk().type(path) != FileType::regular) return true;
  const auto text = read_text(disk(), path);
  return text && (text->empty() || rollout::looks_like_plan(*text));
}

Result<Exit> run_plan(const Arguments& arguments, Console& console) {
  const std::string output = arguments.value("--output");
  if (!may_overwrite(output)) {
    return fail({.cause = "it exists and is no plan, so it is not overwritten", .file = output});
  }
  Display display(console, arguments.value("--format") == "json");
  const auto survey = survey_config(arguments.value("CONFIG"), arguments, display);
  if (!survey) return fail(survey.error());
  if (!*survey) return Exit::no;
  const rollout::Plan& plan = (*survey)->plan;
  if (!output.empty()) {
    // The files in it may hold passwords.
    const auto written =
        write_file(output, rollout::encode_plan(rollout::save_plan((*survey)->facts, plan)), 0600);
    if (!written) return fail(written.error());
  }
  if (arguments.value("--format") == "markdown") {
    console.out << plan_markdown(plan);
    return plan.refused() ? Exit::no : Exit::ok;
  }
  return show_plan(plan, display,
                   output.empty() ? "To go ahead, give the same options to confc apply."
                                  : "To go ahead: confc apply " + typed(output));
}

}  // namespace

extern const Command plan_command{
    .name = "plan",
    .summary = "Show what a rollout would do to the fleet and its jobs",
    .description =
        "Reads each host's files, Slurm release, hardware and services, and the controller's queue. "
        "Prints the changes, the steps, the hosts that have drifted, the jobs that the change would end "
        "or leave unable to start, and what the guards object to. It changes nothing.\n\n"
        "The exit status is 1 when apply would refuse.",
    .example = "confc plan slurm.conf\nconfc plan cluster.yaml --strategy auto -o change.plan",
    .operands =
        [] { return std::vector<Operand>{{"CONFIG", "A slurm.conf, a folder that holds one, or a spec"}}; },
    .options =
        [] {
          return with_input_options(
              with_planning_options({{"--output", "PLAN", "Save the plan, for confc apply", 'o'},
                                     format_option({"text", "json", "markdown"})}));
        },
    .run = run_plan,
};

}  // namespace confc::cli
