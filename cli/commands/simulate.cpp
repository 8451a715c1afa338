#include <ostream>

#include "cli/disk.h"
#include "cli/jobs/remarks.h"
#include "cli/live/source.h"
#include "cli/simulation/page.h"
#include "cli/simulation/records.h"
#include "cli/simulation/text.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

Result<Exit> run_simulate(const Arguments& arguments, Console& console) {
  const auto report = run_simulations(arguments, console);
  if (!report) return fail(report.error());
  if (!report->latest().is_snapshots_own) warn_if_refused(report->latest().input, console);
  for (const std::string& warning : report->warnings())
    console.err << "confc: warning: " << printable(warning) << '\n';
  const std::string format = arguments.value("--format");
  if (format == "json") {
    print_simulation_json(console.out, *report);
  } else if (format == "csv") {
    print_simulation_csv(console.out, *report);
    print_simulation_notes(*report, console);
  } else {
    print_simulation(*report, console);
  }
  if (!arguments.has("--html")) return Exit::ok;
  return write_file(arguments.value("--html"), simulation_page(*report)).map([] { return Exit::ok; });
}

std::vector<Operand> simulate_operands() {
  return {{"CONFIG",
           "A slurm.conf, a folder that holds one, or a spec. Default with --from: the snapshot's own",
           false}};
}

std::vector<Option> simulate_options() {
  return with_input_options(
      {{"--jobs", "FILE", "The workload; - is standard input"},
       {"--events", "FILE", "Take nodes out of service as this output of `sacctmgr show event` says"},
       {"--warm-up", "TIME", "Run the jobs of this first stretch, such as 7d, without counting them"},
       from_option("Begin with this snapshot's nodes, usage and jobs"),
       {"--at", "SECONDS", "Stop this long after the workload begins, and print sinfo and squeue"},
       {"--against", "OLD", "Simulate this configuration too, and compare the waits"},
       {"--set", "KEY=VALUE", "Change a value, and compare the waits. Several values make a sweep", 0, true},
       {"--goal", "[PARTITION=]TIME",
        "Find the first value of a sweep with which 95% of the jobs start within this time"},
       {"--keep-time-limits", "",
        "Do not shorten the jobs that ask for more time than a lowered limit allows"},
       {"--html", "FILE", "Write a page with charts"},
       {"--boot-time", "SECONDS", "How long a powered-down node takes to boot (default 120)"},
       {"--prolog-time", "SECONDS",
        "How long the prolog adds to each job. sacct's elapsed times have it already"},
       {"--epilog-time", "SECONDS",
        "How long a job keeps its resources after its end. Default: what the real starts show"},
       {"--skip-bad", "", "Count the records that cannot be read, and go on without them"},
       format_option({"text", "json", "csv"})});
}

}  // namespace

extern const Command simulate_command{
    .name = "simulate",
    .summary = "Run a workload over time, and report waits and use",
    .description =
        "Runs a workload through the scheduler with backfill, priorities, preemption and power saving, and "
        "prints a summary for each partition. JSON and CSV give a record of each job.\n\n"
        "The workload is the output of sacct, a log in the Standard Workload Format, or a jobs file whose "
        "lines "
        "may begin with at=SECONDS runs=SECONDS cancel=SECONDS. It may be gzipped. `confc pull --history "
        "30d` "
        "fetches one. Where it has real start times, the simulated waits are checked against them.\n\n"
        "The KEY of --set is a setting of slurm.conf, partition.NAME.KEY, qos.NAME.KEY, account.NAME.KEY, or "
        "nodes.NAME for the number of nodes in a node set or a partition. A variable of a blueprint, or "
        "@FILE, is given to every run, as in other commands.\n\n"
        "With --from, the snapshot's jobs run to their time limits, and a workload may follow them. "
        "--against may then name the snapshot, for its own configuration.",
    .example =
        "confc simulate slurm.conf --jobs month.txt\n"
        "confc simulate new/ --against old/ --jobs month.txt --html report.html\n"
        "confc simulate slurm.conf --jobs month.txt --set nodes.gpu=2,4,8 --goal 2h\n"
        "confc simulate cluster.yaml --jobs jobs.txt --at 30\n"
        "confc simulate --from now.json --at 3600",
    .operands = simulate_operands,
    .options = simulate_options,
    .run = run_simulate};

}  // namespace confc::cli
