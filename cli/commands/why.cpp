#include <ostream>

#include "cli/live/source.h"
#include "cli/live/wait_view.h"
#include "live/configuration.h"

namespace confc::cli {
namespace {

Result<live::Snapshot> snapshot_to_ask(const Arguments& arguments, Console& console) {
  if (!arguments.has("--from")) return take_snapshot(arguments, console);
  for (const Option& option : with_snapshot_options({})) {
    if (arguments.has(option.name)) return fail(std::string(option.name) + " has no use with --from");
  }
  return read_snapshot(arguments.value("--from"), console);
}

Result<Exit> run_why(const Arguments& arguments, Console& console) {
  const auto snapshot = snapshot_to_ask(arguments, console);
  if (!snapshot) return fail(snapshot.error());
  const auto named = scheduling::find_job(*snapshot, arguments.value("JOB"));
  if (!named)
    return fail(arguments.has("--from") ? in_file(named.error(), arguments.value("--from")) : named.error());
  std::optional<scheduling::WaitReport> report;
  if (named->job->pending()) {
    const auto cluster = live::running_cluster(*snapshot);
    if (!cluster) return fail(cluster.error());
    report = explain_wait(*cluster, *snapshot, *named);
  }
  const WaitView view{*snapshot, *named->job, named->nth_task, report ? &*report : nullptr};
  if (arguments.value("--format") == "json") {
    print_json(console.out, wait_json(view));
  } else {
    print_wait(view, console);
  }
  return Exit::ok;
}

}  // namespace

extern const Command why_command{
    .name = "why",
    .summary = "Say why a job waits, and when it may start",
    .description =
        "Names the limit that holds the job and the jobs that use it up, or the jobs ahead of it and their "
        "lead by each "
        "priority factor, or the resource that is short. It estimates the start, and looks for a smaller "
        "request that "
        "would start sooner.\n\n"
        "It only reads, and any user may run it. Without --controller or --from it runs Slurm's commands on "
        "this machine.",
    .example = "confc why 11 --from now.json\nconfc why 11 --controller head",
    .operands = [] { return std::vector<Operand>{{"JOB", "As squeue prints it, such as 41 or 41_3"}}; },
    .options =
        [] {
          return with_snapshot_options(
              {from_option("Answer from this snapshot; - is standard input"), format_option()});
        },
    .run = run_why};

}  // namespace confc::cli
