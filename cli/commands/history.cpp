#include "rollout/observe/history.h"

#include <algorithm>

#include <fmt/format.h>

#include "cli/fleet/earlier.h"
#include "cli/fleet/options.h"
#include "cli/fleet/run_view.h"
#include "cli/input.h"

namespace confc::cli {
namespace {

Result<Exit> run_history(const Arguments& arguments, Console& console) {
  const auto operands = run_operands(arguments);
  if (!operands) return fail(operands.error());
  Display display(console, arguments.value("--format") == "json");
  const auto visit = visit_journal(operands->config, arguments, display);
  if (!visit) return fail(visit.error());
  const auto runs = rollout::read_runs(*visit->hosts, visit->site);
  if (!runs) return fail(runs.error());
  if (operands->id.empty()) {
    display.json() ? print_json(console.out, history_json(*runs)) : print_history(console, *runs);
    return Exit::ok;
  }
  const auto run = std::ranges::find(*runs, operands->id, &rollout::Run::id);
  if (run == runs->end()) {
    return fail({.cause = fmt::format("the journal holds no run {}", operands->id),
                 .remedy = "confc history lists the runs."});
  }
  const auto files = rollout::read_run_files(*visit->hosts, visit->site, run->id);
  if (!files) return fail(files.error());
  display.json() ? print_json(console.out, run_json(*run, *files)) : print_run(console, *run, *files);
  return Exit::ok;
}

}  // namespace

extern const Command history_command{
    .name = "history",
    .summary = "List the rollouts in the controller's journal",
    .description =
        "Prints who rolled out what and when, oldest first, and which hosts the last run left in doubt. With "
        "a RUN it shows that one in full: its git commit, its message and the diff of its files.",
    .example =
        "confc history --controller head\nconfc history slurm.conf --format json\nconfc history "
        "20260301120005 --controller head",
    .operands =
        [] {
          return std::vector<Operand>{{"RUN", "The run to show in full", false},
                                      {"CONFIG", "A configuration that names the controller", false}};
        },
    .options =
        [] {
          return with_input_options(with_connection_options(
              {{"--controller", "HOST", "The host that has the journal"},
               format_option(),
               {"--no-health-check", "", "No effect here, since history runs no Slurm program"}}));
        },
    .run = run_history,
};

}  // namespace confc::cli
