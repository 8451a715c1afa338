#include "cli/simulation/records.h"

#include <ostream>

#include "cli/jobs/json_list.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}
Json name_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

// Records are written without a JSON tree, which for a million jobs would take as long as the simulation.
struct RecordField {
  std::string_view key;
  std::string value;  // empty for none
  bool is_text = false;
};
using RecordFields = std::vector<RecordField>;

RecordField text_field(std::string_view key, std::string_view text) { return {key, std::string(text), true}; }
RecordField time_field(std::string_view key, SimTime time) {
  return {key, time >= never ? "" : std::to_string(time)};
}

RecordFields job_fields(const Workload& workload, JobIndex index) {
  const WorkloadJob& job = workload.jobs[index];
  return {text_field("job", workload.texts[job.id]), text_field("name", workload.texts[job.name]),
          text_field("user", workload.owners[job.owner].user), time_field("submit", job.submit)};
}

RecordFields fate_fields(const Workload& workload, const SimulatedRun& run, JobIndex job) {
  const Cluster& cluster = run.input.cluster;
  const scheduling::JobOutcome& record = run.outcome.jobs[job];
  const auto held =
      record.tenure == scheduling::no_index ? scheduling::Tenure() : run.outcome.tenures[record.tenure];
  return {
      text_field("state", to_string(record.state)),
      text_field("reason", run.outcome.reasons[record.reason]),
      text_field("partition",
                 record.partition == scheduling::no_index ? "" : cluster.partitions[record.partition].name),
      time_field("start", record.start),
      time_field("end", record.end),
      time_field("wait", wait_of(workload.jobs[job], record).value_or(never)),
      text_field("nodes", cluster.fold(run.outcome.nodes_of(record))),
      {"cpus", std::to_string(held.cpus)},
      {"gpus", std::to_string(held.gpus)},
      {"memory", std::to_string(held.memory)},
      {"backfilled", record.backfilled ? "true" : "false"},
      {"preemptions", std::to_string(record.preemptions)}};
}

// The three append functions end with a comma.
void append_json(std::string& line, const RecordFields& fields) {
  for (const auto& [key, value, is_text] : fields) {
    line.append("\"").append(key).append("\":");
    line.append(value.empty() ? "null" : is_text ? json_line(value) : value).append(",");
  }
}

void append_csv_header(std::string& line, const RecordFields& fields, std::string_view prefix = {}) {
  for (const RecordField& field : fields) line.append(prefix).append(field.key).append(",");
}

std::string csv_text(std::string_view bytes) {
  std::string text = printable(bytes);
  // A spreadsheet would run these as formulas.
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of("\",; \t") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void append_csv(std::string& line, const RecordFields& fields) {
  for (const RecordField& field : fields)
    line.append(field.is_text ? csv_text(field.value) : field.value).append(",");
}

std::string job_record_json(const SimulationReport& report, JobIndex job) {
  std::string line = "{";
  append_json(line, job_fields(report.workload(), job));
  append_json(line, fate_fields(report.workload(), report.latest(), job));
  if (report.comparison) {
    append_json(line += "\"old\":{", fate_fields(report.workload(), report.runs[0], job));
    line.insert(line.size() - 1, "}");
  }
  line.back() = '}';
  return line;
}

Json summary_json(const scheduling::PartitionSummary& of) {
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

Json wait_change_json(const scheduling::WaitChange& change) {
  return {{"name", name_or_null(change.name)},
          {"jobs", change.jobs},
          {"sooner", change.sooner},
          {"later", change.later},
          {"newly_run", change.newly_run},
          {"no_longer_run", change.no_longer_run},
          {"mean_wait_change", change.mean_change()}};
}

Json comparison_json(const scheduling::WaitComparison& comparison) {
  Json json{
      {"total", wait_change_json(comparison.total)}, {"partitions", Json::array()}, {"users", Json::array()}};
  for (const auto& change : comparison.partitions) json["partitions"].push_back(wait_change_json(change));
  for (const auto& change : comparison.users) json["users"].push_back(wait_change_json(change));
  return json;
}

}  // namespace

void print_simulation_json(std::ostream& out, const SimulationReport& report) {
  JsonListPrinter printer(out, "jobs");
  for (JobIndex job = 0; job < report.workload().jobs.size(); ++job)
    printer.add_line(job_record_json(report, job));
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
  const Workload& workload = report.workload();
  std::string line;
  const auto end_line = [&] {
    line.back() = '\n';
    out << line;
    line.clear();
  };
  append_csv_header(line, job_fields(workload, 0));
  append_csv_header(line, fate_fields(workload, report.latest(), 0));
  if (report.comparison) append_csv_header(line, fate_fields(workload, report.runs[0], 0), "old_");
  end_line();
  for (JobIndex job = 0; job < workload.jobs.size(); ++job) {
    append_csv(line, job_fields(workload, job));
    append_csv(line, fate_fields(workload, report.latest(), job));
    if (report.comparison) append_csv(line, fate_fields(workload, report.runs[0], job));
    end_line();
  }
}

}  // namespace confc::cli
