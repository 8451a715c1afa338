#include "cli/simulation/inputs.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "cli/disk.h"
#include "cli/live/source.h"
#include "cli/simulation/durations.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "live/configuration.h"
#include "scheduler/workload/events.h"

namespace confc::cli {
namespace {

void add_once(std::vector<std::string>& all, const std::vector<std::string>& more) {
  for (const std::string& each : more) {
    if (std::ranges::count(all, each) == 0) all.push_back(each);
  }
}

// Leaves in --set only what is for a blueprint, which every run gets.
std::vector<std::string> take_alterations(Arguments& arguments) {
  if (!arguments.has("--set")) return {};
  std::set<std::string> variables;
  for (const std::string_view name : {"--against", "CONFIG"}) {
    if (arguments.has(name)) variables.merge(workspace::variables_of(disk(), arguments.value(name)));
  }
  std::vector<std::string> alterations;
  std::vector<std::string>& kept = arguments.given["--set"];
  for (std::string& text : std::exchange(kept, {})) {
    const bool is_variable = text.starts_with('@') || variables.contains(text.substr(0, text.find('=')));
    (is_variable ? kept : alterations).push_back(std::move(text));
  }
  return alterations;
}

Result<void> add_altered_runs(SimulationReport& report,
                              const std::vector<scheduling::Alterations>& combinations,
                              const live::Snapshot* snapshot) {
  const SimulatedRun given = report.runs.back();
  if (report.runs.size() == 2) report.runs.pop_back();  // --against is the present one
  for (const scheduling::Alterations& alterations : combinations) {
    auto altered = scheduling::alter(given.input.cluster, alterations);
    if (!altered) return fail(altered.error());
    if (given.is_snapshots_own) live::lay_over_nodes(*snapshot, altered->cluster);
    SimulatedRun& run = report.runs.emplace_back(given);
    run.input.cluster = std::move(altered->cluster);
    run.alterations = alterations;
    add_once(report.altered_partitions, altered->partitions);
    add_once(report.input_warnings, altered->warnings);
  }
  return {};
}

Result<scheduling::WaitGoal> goal_in(const SimulationReport& report, std::string_view text) {
  if (!report.is_sweep()) return fail("--goal needs a --set with several values");
  const std::size_t equals = text.rfind('=');
  const auto seconds = parse_duration("--goal", text.substr(equals + 1));
  if (!seconds) return fail(seconds.error());
  const std::vector<std::string>& altered = report.altered_partitions;
  if (equals == std::string_view::npos)
    return scheduling::WaitGoal{altered.size() == 1 ? altered[0] : "", *seconds};
  const std::string partition(text.substr(0, equals));
  if (!report.latest().input.cluster.find_partition(partition))
    return fail(fmt::format("--goal: there is no partition `{}`", partition));
  return scheduling::WaitGoal{partition, *seconds};
}

Result<void> read_bytes(const std::string& path, Console& console, const PieceReader& take) {
  return path == "-" ? read_stream(console.in, path, take) : disk().read_in_pieces(path, take);
}

Result<void> read_outages(SimulationReport& report, const std::string& path, Console& console) {
  Workload& workload = report.jobs.workload;
  if (!workload.epoch) {
    return fail({.cause = "--events needs a workload that has dates",
                 .remedy = "Give --jobs the output of sacct for the same time."});
  }
  EventsFormat events(*workload.epoch, report.start.utc_offset);
  TextStream text(path, [&](std::string_view piece) { return events.add(piece); });
  const auto read = read_bytes(path, console, [&](std::string_view bytes) {
                      return text.add(bytes);
                    }).and_then([&] {
                        return text.finish();
                      }).and_then([&] { return events.finish(); });
  if (!read) return fail(in_file(read.error(), path));
  workload.outages = std::move(events.outages);
  std::vector<std::string> unknown;
  for (const NodeOutage& outage : workload.outages) {
    if (!report.runs[0].input.cluster.find_node(outage.node)) unknown.push_back(outage.node);
  }
  if (!unknown.empty())
    report.input_warnings.push_back(
        fmt::format("{}: {} has no node {}", path, report.runs[0].path, fold_host_set(unknown)));
  return {};
}

}  // namespace

Result<void> read_configurations(SimulationReport& report, const Arguments& arguments,
                                 const live::Snapshot* snapshot) {
  Arguments for_reading = arguments;
  const auto combinations = scheduling::combinations_of(take_alterations(for_reading));
  if (!combinations) return fail(combinations.error());
  for (const std::string_view name : {"--against", "CONFIG"}) {
    if (name == "--against" && !arguments.has(name)) continue;
    const std::string path = arguments.value(name, report.snapshot_path);
    auto input = read_input_on(snapshot, path, for_reading);
    if (!input) return fail(input.error());
    report.runs.push_back({path, snapshot && path == report.snapshot_path, std::move(*input)});
  }
  if (!combinations->empty()) {
    if (auto added = add_altered_runs(report, *combinations, snapshot); !added) return added;
  }
  if (report.is_sweep() && arguments.has("--at"))
    return fail("--at shows one run, so each --set takes one value");
  if (!arguments.has("--goal")) return {};
  return goal_in(report, arguments.value("--goal")).map([&](scheduling::WaitGoal goal) {
    report.goal = std::move(goal);
  });
}

Result<void> read_workload(SimulationReport& report, const Arguments& arguments, Console& console) {
  WorkloadOptions options{.release = report.latest().input.cluster.release(),
                          .max_array_size = 0,
                          .skip_bad = arguments.has("--skip-bad"),
                          .cluster = &report.runs[0].input.cluster,
                          .utc_offset = report.start.utc_offset};
  for (const SimulatedRun& run : report.runs)
    options.max_array_size =
        std::max(options.max_array_size, run.input.cluster.config->number("MaxArraySize"));
  if (arguments.has("--warm-up")) {
    const auto seconds = parse_duration("--warm-up", arguments.value("--warm-up"));
    if (!seconds) return fail(seconds.error());
    options.warm_up = *seconds;
  }
  WorkloadReader reader(disk(), report.jobs_path, options);
  auto jobs = read_bytes(report.jobs_path, console, [&](std::string_view bytes) {
                return reader.add(bytes);
              }).and_then([&] { return reader.finish(); });
  if (!jobs) return fail(jobs.error());
  report.jobs = std::move(*jobs);
  const Workload& workload = report.workload();
  if (options.warm_up > 0 && !workload.jobs.empty() &&
      std::ranges::none_of(workload.jobs, [&](const WorkloadJob& job) { return workload.counts(job); }))
    return fail({.cause = "no job is submitted after the warm-up", .file = report.jobs_path});
  const bool has_events = arguments.has("--events") && !workload.jobs.empty();
  return has_events ? read_outages(report, arguments.value("--events"), console) : Result<void>();
}

}  // namespace confc::cli
