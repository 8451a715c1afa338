#include <ostream>

#include <fmt/format.h>

#include "cli/disk.h"
#include "cli/jobs/remarks.h"
#include "cli/live/source.h"
#include "cli/render/style.h"
#include "cli/render/table.h"
#include "cli/simulation/page.h"
#include "cli/simulation/records.h"
#include "cli/simulation/tables.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

void print_unless_empty(std::ostream& out, const TextTable& rows) {
  if (rows.size() > 1) print_table(out << '\n', rows);
}

void print_simulated_run(const SimulationReport& report, const SimulatedRun& run, std::ostream& out) {
  if (report.at) {
    print_table(out, sinfo_table(run));
    print_table(out << '\n', squeue_table(report.workload(), run));
    return;
  }
  print_table(out, summary_table(run.summary));
  print_unless_empty(out, never_ran_table(report.workload(), run));
  out << fmt::format("\n{}, over {}.\n", printable(workload_sentence(report)),
                     brief_duration(run.outcome.end - run.outcome.begin));
  if (const std::size_t left = run.summary.total.unfinished; left > 0) {
    out << fmt::format("{} never ended: give each job runs= or a time limit.\n", counted(left, "job"));
  }
}

void print_simulation(const SimulationReport& report, Console& console) {
  for (const SimulatedRun& run : report.runs) {
    if (report.comparison) {
      console.out << styled(console, Style::bold,
                            (&run == &report.latest() ? "New: " : "Old: ") + printable(run.path))
                  << '\n';
    }
    print_simulated_run(report, run, console.out);
    if (&run != &report.latest()) console.out << '\n';
  }
  if (!report.comparison || report.at) return;
  console.out << '\n' << styled(console, Style::bold, comparison_sentence(report.comparison->total)) << '\n';
  print_unless_empty(console.out, change_table("PARTITION", report.comparison->partitions));
  print_unless_empty(console.out, change_table("USER", report.comparison->users));
  print_unless_empty(console.out, notable_jobs_table(report));
}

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
       from_option("Begin with this snapshot's nodes, usage and jobs"),
       {"--at", "SECONDS", "Stop this long after the workload begins, and print sinfo and squeue"},
       {"--against", "OLD", "Simulate this configuration too, and compare the waits"},
       {"--html", "FILE", "Write a page with charts"},
       {"--boot-time", "SECONDS", "How long a powered-down node takes to boot (default 120)"},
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
        "The workload is a jobs file whose lines may begin with at=SECONDS runs=SECONDS cancel=SECONDS, a "
        "file in the Standard Workload Format, or the output of sacct as in the example.\n\n"
        "With --from, the snapshot's jobs run to their time limits, and a workload may follow them. "
        "--against may then "
        "name the snapshot, for its own configuration.",
    .example =
        "SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 sacct -a -X --parsable2 -S now-30days -o "
        "JobID,JobName,User,Partition,State,Submit,Eligible,Start,End,Elapsed,Timelimit,NNodes,ReqTRES "
        ">month.txt\n"
        "confc simulate slurm.conf --jobs month.txt\n"
        "confc simulate new/ --against old/ --jobs month.txt --html report.html\n"
        "confc simulate cluster.yaml --jobs jobs.txt --at 30\n"
        "confc simulate --from now.json --at 3600",
    .operands = simulate_operands,
    .options = simulate_options,
    .run = run_simulate};

}  // namespace confc::cli
