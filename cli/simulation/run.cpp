#include "cli/simulation/run.h"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <ostream>

#include <fmt/format.h>

#include "cli/disk.h"
#include "cli/jobs/stream.h"
#include "cli/live/clock.h"
#include "cli/live/source.h"
#include "compiler/source/parallel.h"
#include "compiler/source/text.h"
#include "scheduler/simulate/carry_forward.h"

namespace confc::cli {
namespace {

// Appears on a terminal once a run has taken a moment, and shows the slower of two runs.
class SimulationProgress {
 public:
  SimulationProgress(Console& console, std::size_t jobs, std::size_t runs)
      : console_(console), jobs_(jobs), done_(runs) {}

  void update(std::size_t run, std::size_t done) {
    constexpr std::size_t width = 30;
    if (!console_.terminal || jobs_ == 0) return;
    const std::lock_guard lock(mutex_);
    done_[run] = std::max(done_[run], done);
    if (Clock::now() < next_drawing_) return;
    next_drawing_ = Clock::now() + std::chrono::milliseconds(100);
    const std::size_t least = std::ranges::min(done_);
    console_.err << fmt::format("\r[{:<{}}] {:3}%  {} of {} jobs", std::string(least * width / jobs_, '#'),
                                width, least * 100 / jobs_, least, jobs_)
                 << std::flush;
    drawn_ = true;
  }

  void erase() {
    if (drawn_) console_.err << "\r\x1b[K" << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;

  Console& console_;
  std::size_t jobs_;
  std::mutex mutex_;
  std::vector<std::size_t> done_;
  Clock::time_point next_drawing_ = Clock::now() + std::chrono::milliseconds(500);
  bool drawn_ = false;
};

Result<SimTime> seconds_option(const Arguments& arguments, std::string_view name, SimTime fallback) {
  const auto number = arguments.number(name, static_cast<unsigned long>(fallback));
  if (!number) return fail(number.error());
  if (arguments.has(name) && *number > ~0U) return fail(fmt::format("{} is at most {} seconds", name, ~0U));
  return static_cast<SimTime>(*number);
}

Result<ReadWorkload> read_workload(const SimulationReport& report, bool skip_bad, Console& console) {
  WorkloadOptions options{
      .release = report.latest().input.cluster.release(), .max_array_size = 0, .skip_bad = skip_bad};
  for (const SimulatedRun& run : report.runs) {
    options.max_array_size =
        std::max(options.max_array_size, run.input.cluster.config->number("MaxArraySize"));
  }
  WorkloadReader reader(disk(), report.jobs_path, options);
  return stream_text(report.jobs_path, console, [&](std::string_view piece) { return reader.add(piece); })
      .and_then([&] { return reader.finish(); });
}

void simulate_all(SimulationReport& report, const live::Snapshot* snapshot,
                  const scheduling::SimulationOptions& shared, Console& console) {
  const Workload to_come = snapshot ? report.workload() : Workload();
  if (snapshot)
    report.jobs.workload =
        scheduling::with_snapshot_jobs(to_come, *snapshot, report.latest().input.cluster.release());
  SimulationProgress progress(console, report.workload().jobs.size(), report.runs.size());
  for_each_in_parallel(report.runs.size(), [&](std::size_t index) {
    SimulatedRun& run = report.runs[index];
    scheduling::SimulationOptions options = shared;
    options.progress = [&](std::size_t done) { progress.update(index, done); };
    const auto ranking = run.is_snapshots_own && report.runs.size() == 1 ? scheduling::Ranking::as_slurm
                                                                         : scheduling::Ranking::computed;
    run.outcome = snapshot ? simulate_from(run.input.cluster, *snapshot, ranking, to_come, options)
                           : scheduling::simulate(run.input.cluster, report.workload(), options);
    run.summary = summarise(run.input.cluster, report.workload(), run.outcome);
  });
  progress.erase();
}

}  // namespace

std::vector<std::string> SimulationReport::warnings() const {
  std::vector<std::string> all;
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
  for (const SimulatedRun& run : runs) {
    for (const std::string& warning : run.outcome.warnings) {
      const auto has_it = [&](const SimulatedRun& each) {
        return std::ranges::count(each.outcome.warnings, warning) > 0;
      };
      if (runs.size() == 1 || !std::ranges::all_of(runs, has_it)) {
        all.push_back(fmt::format("{}: {}", run.path, warning));
      } else if (&run == &latest()) {
        all.push_back(fmt::format("{} and {}: {}", runs[0].path, run.path, warning));
      }
    }
  }
  return all;
}

Result<SimulationReport> run_simulations(const Arguments& arguments, Console& console) {
  if (!arguments.has("CONFIG") && !arguments.has("--from"))
    return fail(Error{.cause = "CONFIG is missing", .remedy = "Give one, or a snapshot with --from FILE."});
  if (!arguments.has("--jobs") && !arguments.has("--from"))
    return fail(Error{.cause = "there is no workload",
                      .remedy = "Give --jobs FILE, or a snapshot with --from FILE."});
  scheduling::SimulationOptions options{.start = starting_now()};
  for (const auto& [name, field] : {std::pair{"--boot-time", &options.boot_time}, {"--at", &options.until}}) {
    const auto seconds = seconds_option(arguments, name, *field);
    if (!seconds) return fail(seconds.error());
    *field = *seconds;
  }
  const auto snapshot = snapshot_if_given(arguments, console);
  if (!snapshot) return fail(snapshot.error());
  SimulationReport report{.jobs_path = arguments.value("--jobs"), .snapshot_path = arguments.value("--from")};
  if (arguments.has("--at")) report.at = options.until;
  for (const std::string_view name : {"--against", "CONFIG"}) {
    if (name == "--against" && !arguments.has(name)) continue;
    const std::string path = arguments.value(name, report.snapshot_path);
    auto input = read_input_on(snapshot->get(), path, arguments);
    if (!input) return fail(input.error());
    report.runs.push_back({path, *snapshot && path == report.snapshot_path, std::move(*input)});
  }
  if (arguments.has("--jobs")) {
    auto jobs = read_workload(report, arguments.has("--skip-bad"), console);
    if (!jobs) return fail(jobs.error());
    report.jobs = std::move(*jobs);
  }
  // The nodes of a cluster without jobs are worth a look; a summary or records of no jobs are a mistake.
  const bool has_jobs = !report.workload().jobs.empty() ||
                        (*snapshot && std::ranges::any_of((*snapshot)->jobs, [](const live::LiveJob& job) {
                          return job.running() || job.pending();
                        }));
  if (!has_jobs && (!report.at || arguments.value("--format") == "csv")) {
    const std::size_t steps = report.jobs.report.steps;
    return fail(
        Error{.cause = "the file holds no job" + (steps == 0 ? "" : ", only " + counted(steps, "job step")),
              .file = arguments.value("--jobs", report.snapshot_path)});
  }

  simulate_all(report, snapshot->get(), options, console);
  if (report.runs.size() == 2) {
    report.comparison = compare(report.latest().input.cluster, report.workload(), report.runs[0].outcome,
                                report.runs[1].outcome);
  }
  return report;
}

}  // namespace confc::cli
