#include "rollout/observe/history.h"

#include <ostream>

#include <fmt/format.h>

#include "cli/fleet/earlier.h"
#include "cli/fleet/options.h"
#include "cli/input.h"
#include "cli/render/table.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/secrets.h"

namespace confc::cli {
namespace {

std::string run_summary(const rollout::Run& run) {
  if (run.changes.empty())
    return run.old_digest == run.new_digest ? "the same files" : "no change of meaning";
  return run.changes.front() + (run.changes.size() > 1 ? ", ..." : "");
}

void print_history(const Console& console, const std::vector<rollout::Run>& runs) {
  if (runs.empty()) {
    console.out << "The journal holds no run.\n";
    return;
  }
  std::vector<std::vector<std::string>> rows{
      {"RUN", "WHEN (UTC)", "WHO", "COMMAND", "RESULT", "HOSTS", "WHAT"}};
  for (const rollout::Run& run : runs) {
    rows.push_back({run.id, rollout::time_of_run(run.id), run.who, run.command,
                    std::string(to_string(run.status)), std::to_string(run.hosts.size()), run_summary(run)});
  }
  print_table(console.out, rows);
  const rollout::Run& last = runs.back();
  if (!last.problem.empty())
    console.out << indented(fmt::format("Run {} failed: {}", last.id, last.problem), "");
  if (!last.skipped.empty())
    console.out << "Not reached by the last run: " << shown_hosts(last.skipped) << '\n';
  if (last.unsettled.empty()) return;
  console.out << "In doubt: " << shown_hosts(last.unsettled)
              << "\nUnless that run is still under way, confc apply --resume finishes it and confc rollback "
                 "undoes it.\n";
}

Json history_json(const std::vector<rollout::Run>& runs) {
  Json list = Json::array();
  for (const rollout::Run& run : runs) {
    std::string started = rollout::time_of_run(run.id) + "Z";
    started[started.find(' ')] = 'T';
    list.push_back({{"run", run.id},
                    {"started", started},
                    {"seconds", run.seconds},
                    {"who", run.who},
                    {"command", run.command},
                    {"source", run.source},
                    {"result", to_string(run.status)},
                    {"problem", run.problem.empty() ? Json() : Json(run.problem)},
                    {"changes", run.changes},
                    {"hosts", fold_host_set(run.hosts)},
                    {"skipped", fold_host_set(run.skipped)},
                    {"unsettled", fold_host_set(run.unsettled)}});
  }
  return {{"runs", std::move(list)}};
}

Result<Exit> run_history(const Arguments& arguments, Console& console) {
  Display display(console, arguments.value("--format") == "json");
  const auto visit = visit_journal(arguments.find("CONFIG"), arguments, display);
  if (!visit) return fail(visit.error());
  auto runs = rollout::read_runs(*visit->hosts, visit->site);
  if (!runs) return fail(runs.error());
  // An earlier release knew fewer kinds of secret when it wrote these.
  for (rollout::Run& run : *runs) {
    run.problem = without_secrets(run.problem);
    for (std::string& change : run.changes) change = without_secrets(change);
  }
  if (display.json()) {
    print_json(console.out, history_json(*runs));
  } else {
    print_history(console, *runs);
  }
  return Exit::ok;
}

}  // namespace

extern const Command history_command{
    .name = "history",
    .summary = "List the rollouts in the controller's journal",
    .description =
        "Prints who rolled out what and when, oldest first, and which hosts the last run left in doubt.",
    .example = "confc history --controller head\nconfc history slurm.conf --format json",
    .operands =
        [] { return std::vector<Operand>{{"CONFIG", "A configuration that names the controller", false}}; },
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
