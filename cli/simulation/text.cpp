#include "cli/simulation/text.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "cli/render/style.h"
#include "cli/render/table.h"
#include "cli/simulation/findings.h"
#include "cli/simulation/sentences.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

void print_unless_empty(std::ostream& out, const TextTable& rows) {
  if (rows.size() > 1) print_table(out << '\n', rows);
}

void print_bold(Console& console, const std::string& line) {
  console.out << styled(console, Style::bold, printable(line)) << '\n';
}

std::string adjustment_note(const SimulatedRun& run) {
  const std::string sentence = adjustment_sentence(run.adjustments);
  return sentence.empty() ? "" : sentence + " --keep-time-limits leaves them as they are.";
}

void print_simulated_run(const SimulationReport& report, const SimulatedRun& run, std::ostream& out) {
  if (report.at) {
    print_table(out, sinfo_table(run));
    print_table(out << '\n', squeue_table(report.workload(), run));
  } else {
    print_table(out, summary_table(run.summary));
    print_unless_empty(out, never_ran_table(report, run));
    print_unless_empty(out, holds_table(run));
    out << '\n' << printable(workload_sentence(report, run)) << '\n';
    if (const std::size_t left = run.summary.total.unfinished; left > 0)
      out << fmt::format("{} never ended: give each job runs= or a time limit.\n", counted(left, "job"));
  }
  if (const std::string note = adjustment_note(run); !note.empty()) out << note << '\n';
}

void print_runs(const SimulationReport& report, Console& console) {
  for (const SimulatedRun& run : report.runs) {
    if (report.comparison) print_bold(console, (&run == &report.latest() ? "New: " : "Old: ") + run.title());
    print_simulated_run(report, run, console.out);
    if (&run != &report.latest()) console.out << '\n';
  }
  if (report.at) return;
  print_unless_empty(console.out, owners_table(report, "ACCOUNT", &scheduling::Shares::accounts));
  print_unless_empty(console.out, owners_table(report, "QOS", &scheduling::Shares::qos));
  print_unless_empty(console.out, owners_table(report, "USER", &scheduling::Shares::users));
  if (!report.comparison) return;
  console.out << '\n';
  print_bold(console, comparison_sentence(report.comparison->total));
  print_unless_empty(console.out, change_table("PARTITION", report.comparison->partitions));
  print_unless_empty(console.out, change_table("USER", report.comparison->users));
  print_unless_empty(console.out, notable_jobs_table(report));
}

// The table, with a bar for the 95th percentile of each row.
TextTable charted_sweep(const SimulationReport& report, const std::string& partition) {
  constexpr SimTime width = 24;
  std::vector<SimTime> waits;
  for (const SimulatedRun& run : report.runs) {
    if (const auto* part = part_of(run.summary, partition)) waits.push_back(part->waits.p95.value_or(0));
  }
  const SimTime longest = std::max<SimTime>(std::ranges::max(waits), 1);
  TextTable rows = sweep_table(report, partition);
  for (std::size_t row = 0; row < waits.size(); ++row)
    rows[row + 1].emplace_back(static_cast<std::size_t>((waits[row] * width + longest - 1) / longest), '#');
  return rows;
}

void print_sweep(const SimulationReport& report, Console& console) {
  for (const std::string& partition : swept_partitions(report)) {
    print_bold(console, partition.empty() ? "All jobs" : "Partition " + partition);
    print_table(console.out, charted_sweep(report, partition));
    console.out << '\n';
  }
  console.out << printable(workload_sentence(report, report.runs[0])) << '\n';
  print_bold(console, result_sentence(report));
}

}  // namespace

void print_simulation(const SimulationReport& report, Console& console) {
  report.is_sweep() ? print_sweep(report, console) : print_runs(report, console);
  const auto& calibration = report.calibration;
  if (!calibration) return;
  console.out << '\n';
  print_bold(console, trust_sentence(*calibration));
  console.out << calibration_sentence(*calibration) << '\n';
  print_unless_empty(console.out,
                     calibration_table("PARTITION", calibration->partitions, &calibration->total));
  print_unless_empty(console.out, calibration_table("ACCOUNT", calibration->accounts));
}

void print_simulation_notes(const SimulationReport& report, Console& console) {
  if (const std::string note = report.is_sweep() ? "" : adjustment_note(report.latest()); !note.empty())
    console.err << "confc: " << note << '\n';
  if (report.calibration)
    console.err << "confc: " << trust_sentence(*report.calibration) << ' '
                << calibration_sentence(*report.calibration) << '\n';
}

}  // namespace confc::cli
