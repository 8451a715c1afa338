#include "cli/simulation/run.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "cli/live/clock.h"
#include "cli/live/source.h"
#include "cli/memory.h"
#include "cli/simulation/inputs.h"
#include "cli/simulation/progress.h"
#include "compiler/source/parallel.h"
#include "compiler/source/text.h"
#include "scheduler/simulate/trial.h"
#include "scheduler/simulate/turnaround.h"

namespace confc::cli {
namespace {

Result<SimTime> seconds_option(const Arguments& arguments, std::string_view name, SimTime fallback) {
  const auto number = arguments.number(name, static_cast<unsigned long>(fallback));
  if (!number) return fail(number.error());
  if (arguments.has(name) && *number > ~0U) return fail(fmt::format("{} is at most {} seconds", name, ~0U));
  return static_cast<SimTime>(*number);
}

Result<void> check_operands(const Arguments& arguments) {
  if (!arguments.has("CONFIG") && !arguments.has("--from"))
    return fail({.cause = "CONFIG is missing", .remedy = "Give one, or a snapshot with --from FILE."});
  if (!arguments.has("--jobs") && !arguments.has("--from"))
    return fail(
        {.cause = "there is no workload", .remedy = "Give --jobs FILE, or a snapshot with --from FILE."});
  for (const std::string_view name : {"--events", "--warm-up"}) {
    if (arguments.has(name) && !arguments.has("--jobs")) return fail(fmt::format("{} needs --jobs", name));
  }
  if (arguments.value("--jobs") == "-" && arguments.value("--events") == "-")
    return fail("only one of --jobs and --events can be standard input");
  return {};
}

// The nodes of a cluster without jobs are worth a look; a summary or records of no jobs are a mistake.
Result<void> check_has_jobs(const SimulationReport& report, const live::Snapshot* snapshot,
                            const Arguments& arguments) {
  const auto is_live = [](const live::LiveJob& job) { return job.running() || job.pending(); };
  if (!report.workload().jobs.empty() || (snapshot && std::ranges::any_of(snapshot->jobs, is_live)) ||
      (report.at && arguments.value("--format") != "csv"))
    return {};
  const std::size_t steps = report.jobs.report.steps;
  return fail({.cause = "the file holds no job" + (steps == 0 ? "" : ", only " + counted(steps, "job step")),
               .file = arguments.value("--jobs", report.snapshot_path)});
}

void analyse(SimulationReport& report, SimulatedRun& run, bool is_summarised) {
  const Cluster& cluster = run.input.cluster;
  const Workload& workload = report.workload();
  const bool calibrates = &run == report.runs.data() && workload.is_history && report.snapshot_path.empty();
  if (is_summarised) run.summary = summarise(cluster, workload, run.outcome);
  if (is_summarised || calibrates) run.shares = shares_of(cluster, report.start, workload, run.outcome);
  if (calibrates)
    report.calibration =
        calibrate(cluster, workload, run.shares.owners, run.outcome, report.at.value_or(never));
  if (!report.is_sweep()) return;
  run.outcome = {.begin = run.outcome.begin,
                 .end = run.outcome.end,
                 .holds = std::move(run.outcome.holds),
                 .warnings = std::move(run.outcome.warnings)};
}

void simulate_all(SimulationReport& report, const scheduling::TrialTerms& shared, bool is_summarised,
                  Console& console) {
  const Workload to_come = shared.snapshot ? report.workload() : Workload();
  if (shared.snapshot)
    report.jobs.workload =
        scheduling::with_snapshot_jobs(to_come, *shared.snapshot, report.latest().input.cluster.release());
  SimulationProgress progress(console, report.workload().jobs.size(), report.runs.size());
  for_each_in_parallel(report.runs.size(), [&](std::size_t index) {
    SimulatedRun& run = report.runs[index];
    scheduling::TrialTerms terms = shared;
    terms.options.progress = [&](std::size_t done) { progress.update(index, done); };
    if (index > 0) terms.fitting.before = &report.runs[0].input.cluster;
    if (run.is_snapshots_own && report.runs.size() == 1) terms.ranking = scheduling::Ranking::as_slurm;
    scheduling::Trial trial =
        run_trial(run.input.cluster, shared.snapshot ? to_come : report.workload(), std::move(terms));
    run.outcome = std::move(trial.outcome);
    run.part_records = std::move(trial.part_records);
    run.adjustments = trial.adjustments;
    analyse(report, run, is_summarised);
  });
  progress.erase();
}

std::vector<std::string> warnings_of(const SimulatedRun& run) {
  std::vector<std::string> all = run.outcome.warnings;
  if (const std::size_t jobs = run.adjustments.unreserved; jobs > 0)
    all.push_back(fmt::format("a job whose reservation is gone runs without one ({})", counted(jobs, "job")));
  return all;
}

}  // namespace

std::string SimulatedRun::title() const {
  std::string text = path;
  for (const auto& [key, value] : alterations)
    text += fmt::format("{} {}={}", text == path ? " with" : "", key, value);
  return text;
}

std::vector<std::string> SimulationReport::warnings() const {
  std::vector<std::string> all = input_warnings;
  const WorkloadReport& read = jobs.report;
  for (const Error& error : read.first_bad) all.push_back("skipped " + to_string(error));
  if (read.bad_count > 0) {
    all.push_back(
        fmt::format("{}: skipped {}{}", jobs_path, counted(read.bad_count, "bad record"),
                    read.bad_count > read.first_bad.size() ? ", of which the first are named" : ""));
  }
  for (const WorkloadWarning& warning : read.warnings) {
    all.push_back(fmt::format("{}:{}: {} ({})", jobs_path, warning.first_line, warning.text,
                              counted(warning.count, "record")));
  }
  const std::string paths =
      runs[0].path == latest().path ? latest().path : runs[0].path + " and " + latest().path;
  for (const SimulatedRun& run : runs) {
    for (const std::string& warning : warnings_of(run)) {
      const auto has_it = [&](const SimulatedRun& each) {
        return std::ranges::count(warnings_of(each), warning) > 0;
      };
      if (!std::ranges::all_of(runs, has_it)) {
        all.push_back(fmt::format("{}: {}", run.title(), warning));
      } else if (&run == &latest()) {
        all.push_back(fmt::format("{}: {}", paths, warning));
      }
    }
  }
  return all;
}

Result<SimulationReport> run_simulations(const Arguments& arguments, Console& console) {
  if (auto checked = check_operands(arguments); !checked) return fail(checked.error());
  scheduling::TrialTerms terms{.fitting = {.keeps_time_limits = arguments.has("--keep-time-limits")}};
  scheduling::SimulationOptions& options = terms.options;
  for (const auto& [name, field] : {std::pair{"--boot-time", &options.boot_time},
                                    {"--prolog-time", &options.prolog_time},
                                    {"--epilog-time", &options.epilog_time},
                                    {"--at", &options.until}}) {
    const auto seconds = seconds_option(arguments, name, *field);
    if (!seconds) return fail(seconds.error());
    *field = *seconds;
  }
  const auto snapshot = snapshot_if_given(arguments, console);
  if (!snapshot) return fail(snapshot.error());
  terms.snapshot = snapshot->get();
  SimulationReport report{
      .jobs_path = arguments.value("--jobs"),
      .snapshot_path = arguments.value("--from"),
      .start = terms.snapshot ? scheduling::starting_state(*terms.snapshot) : starting_now()};
  if (arguments.has("--at")) report.at = options.until;
  const auto read =
      read_configurations(report, arguments, terms.snapshot)
          .and_then([&] {
            return arguments.has("--jobs") ? read_workload(report, arguments, console) : Result<void>();
          })
          .and_then([&] { return check_has_jobs(report, terms.snapshot, arguments); });
  if (!read) return fail(read.error());
  // After a snapshot the workload is still to come, whenever it was recorded.
  if (terms.snapshot) report.jobs.workload.epoch.reset();
  report.start.time = report.workload().epoch.value_or(report.start.time);
  options.start = report.start;
  if (!arguments.has("--epilog-time")) options.epilog_time = scheduling::turnaround_of(report.workload());

  const bool is_summarised =
      arguments.value("--format") != "csv" || arguments.has("--html") || report.is_sweep();
  constexpr std::size_t bytes_for_a_job = 500;
  prefer_huge_pages(report.workload().jobs.size() * bytes_for_a_job);
  simulate_all(report, terms, is_summarised, console);
  if (report.runs.size() == 2 && is_summarised) {
    report.comparison = compare(report.latest().input.cluster, report.workload(), report.runs[0].outcome,
                                report.runs[1].outcome);
  }
  return report;
}

}  // namespace confc::cli
