#include <utility>

#include "cli/fleet/earlier.h"
#include "cli/fleet/options.h"
#include "cli/input.h"
#include "rollout/observe/history.h"

namespace confc::cli {
namespace {

Result<Exit> run_rollback(const Arguments& arguments, Console& console) {
  const auto operands = run_operands(arguments);
  if (!operands) return fail(operands.error());
  Display display(console, arguments.value("--format") == "json");
  auto visit = visit_journal(operands->config, arguments, display);
  if (!visit) return fail(visit.error());
  auto intent = rollout::rollback_intent(*visit->hosts, visit->site, operands->id);
  return roll_out_earlier(std::move(*visit), std::move(intent), arguments, display);
}

}  // namespace

extern const Command rollback_command{
    .name = "rollback",
    .summary = "Put back the files that a rollout replaced",
    .description =
        "Takes from the controller's journal the files that it had before a run, and rolls them out as "
        "confc apply would, through the same guards. Files that the run added are removed. A rollback is "
        "a run like any other, so a second one undoes the first.",
    .example = "confc rollback slurm.conf\nconfc rollback 20260301120005 --controller head --yes",
    .operands =
        [] {
          return std::vector<Operand>{
              {"RUN", "The run to undo. Default: the last that changed the files", false},
              {"CONFIG", "A configuration that names the controller. Its files are not rolled out", false}};
        },
    .options =
        [] {
          return with_input_options(
              with_running_options({{"--controller", "HOST", "The host that has the journal"}}));
        },
    .run = run_rollback,
};

}  // namespace confc::cli
