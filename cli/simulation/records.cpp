#include "cli/simulation/records.h"

#include <ostream>
#include <utility>

#include "cli/jobs/json_list.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}
Json time_or_null(Seconds time) { return time >= never ? Json() : Json(time); }
Json name_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

void add_fate(Json& json, const Workload& workload, const SimulatedRun& run, JobIndex job) {
  const Cluster& cluster = run.input.cluster;
  const simulation::JobOutcome& record = run.outcome.jobs[job];
  const auto held =
      record.tenure == simulation::no_index ? simulation::Tenure() : run.outcome.tenures[record.tenure];
  json["state"] = to_string(record.state);
  json["reason"] = name_or_null(run.outcome.reasons[record.reason]);
  json["partition"] =
      record.partition == simulation::no_index ? Json() : Json(cluster.partitions[record.partition].name);
  json["start"] = time_or_null(record.start);
  json["end"] = time_or_null(record.end);
  json["wait"] = or_null(wait_of(workload.jobs[job], record));
  json["nodes"] = name_or_null(cluster.fold(run.outcome.nodes_of(record)));
  json["cpus"] = held.cpus;
  json["gpus"] = held.gpus;
  json["memory"] = held.memory;
  json["backfilled"] = record.backfilled;
  json["preemptions"] = record.preemptions;
}

Json job_record(const SimulationReport& report, JobIndex index) {
  const Workload& workload = report.workload();
  const WorkloadJob& job = workload.jobs[index];
  Json json;
  json["job"] = workload.texts[job.id];
  json["name"] = name_or_null(workload.texts[job.name]);
  json["user"] = name_or_null(workload.texts[job.user]);
  json["submit"] = job.submit;
  add_fate(json, workload, report.latest(), index);
  if (report.comparison) add_fate(json["old"], workload, report.runs[0], index);
  return json;
}

Json summary_json(const simulation::PartitionSummary& of) {
  return {{"name", name_or_null(of.name)},
          {"jobs", of.jobs},
          {"completed", of.completed},
          {"timed_out", of.timed_out},
          {"cancelled", of.cancelled},
          {"preempted", of.preempted},
          {"never_ran", of.never_ran},
          {"unfinished", of.unfinished},
          {"median_wait", or_null(of.median_wait)},
          {"p95_wait", or_null(of.p95_wait)},
          {"cpu_use", or_null(of.cpu_use)},
          {"gpu_use", or_null(of.gpu_use)},
          {"memory_use", or_null(of.memory_use)},
          {"cloud_node_hours", of.cloud_node_hours}};
}

Json run_json(const SimulatedRun& run, bool with_nodes) {
  Json json{
      {"end", run.outcome.end}, {"total", summary_json(run.summary.total)}, {"partitions", Json::array()}};
  for (const auto& partition : run.summary.partitions) json["partitions"].push_back(summary_json(partition));
  for (NodeId node = 0; with_nodes && node < run.outcome.node_states.size(); ++node) {
    json["nodes"].push_back(
        {{"name", run.input.cluster.nodes[node].name}, {"state", run.outcome.node_states[node]}});
  }
  return json;
}

Json wait_change_json(const simulation::WaitChange& change) {
  return {{"name", name_or_null(change.name)},
          {"jobs", change.jobs},
          {"sooner", change.sooner},
          {"later", change.later},
          {"newly_run", change.newly_run},
          {"no_longer_run", change.no_longer_run},
          {"mean_wait_change", change.mean_change()}};
}

Json comparison_json(const simulation::Comparison& comparison) {
  Json json{
      {"total", wait_change_json(comparison.total)}, {"partitions", Json::array()}, {"users", Json::array()}};
  for (const auto& change : comparison.partitions) json["partitions"].push_back(wait_change_json(change));
  for (const auto& change : comparison.users) json["users"].push_back(wait_change_json(change));
  return json;
}

std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  std::string text = printable(value.get_ref<const std::string&>());
  // A spreadsheet would run these as formulas.
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of("\",; \t") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// The fields under "old" become further columns.
std::string csv_line(const Json& record, bool is_header, const std::string& prefix = "") {
  std::string line;
  const char* separator = "";
  for (const auto& [key, value] : record.items()) {
    line += std::exchange(separator, ",");
    if (value.is_object()) {
      line += csv_line(value, is_header, key + "_");
    } else {
      line += is_header ? prefix + key : csv_cell(value);
    }
  }
  return line;
}

}  // namespace

void print_simulation_json(std::ostream& out, const SimulationReport& report) {
  JsonListPrinter printer(out, "jobs");
  for (JobIndex job = 0; job < report.workload().jobs.size(); ++job) printer.add(job_record(report, job));
  Json rest = run_json(report.latest(), report.at.has_value());
  if (report.comparison) {
    rest["old"] = run_json(report.runs[0], report.at.has_value());
    rest["changes"] = comparison_json(*report.comparison);
  }
  const WorkloadReport& read = report.jobs.report;
  rest["workload"] = {{"format", read.format}, {"steps", read.steps}, {"skipped", read.bad_count}};
  rest["warnings"] = report.warnings();
  printer.finish(rest);
}

void print_simulation_csv(std::ostream& out, const SimulationReport& report) {
  out << csv_line(job_record(report, 0), true) << '\n';
  for (JobIndex job = 0; job < report.workload().jobs.size(); ++job)
    out << csv_line(job_record(report, job), false) << '\n';
}

}  // namespace confc::cli
