#include "cli/simulation/records.h"

#include <algorithm>
#include <functional>
#include <ostream>

#include <fmt/format.h>

#include "cli/jobs/json_list.h"
#include "cli/simulation/summary_json.h"
#include "compiler/source/parallel.h"
#include "compiler/source/text.h"
#include "scheduler/simulate/node_lists.h"

namespace confc::cli {
namespace {

enum class RecordStyle { csv_header, csv, json };

std::string csv_text(std::string_view bytes) {
  std::string text = printable(bytes);
  // A spreadsheet would run these as formulas.
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of("\",; \t\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// Records are written without a JSON tree, which for a million jobs would take as long as the simulation.
// Each field ends with a comma.
class FieldWriter {
 public:
  FieldWriter(std::string& out, RecordStyle style) : out_(out), style_(style) {}

  void text(std::string_view key, std::string_view value) {
    const bool is_plain = std::ranges::all_of(
        value, [](char c) { return c >= '0' && c <= 'z' && c != '\\' && c != ';' && c != '=' && c != '@'; });
    if (value.empty() || (is_plain && style_ != RecordStyle::json)) return put(key, value);
    if (style_ != RecordStyle::json) return put(key, csv_text(value));
    put(key, is_plain ? scratch_.assign("\"").append(value).append("\"") : json_line(value));
  }

  void number(std::string_view key, std::uint64_t value) {
    const fmt::format_int digits(value);
    put(key, {digits.data(), digits.size()});
  }

  void time(std::string_view key, SimTime value) {
    value >= never ? put(key, "") : number(key, static_cast<std::uint64_t>(value));
  }
  void flag(std::string_view key, bool value) { put(key, value ? "true" : "false"); }

  // An object in JSON, and a prefix of the columns in CSV.
  void open(std::string_view key) {
    if (style_ == RecordStyle::json) out_.append("\"").append(key).append("\":{");
    prefix_ = key;
  }

  void close() {
    if (style_ == RecordStyle::json) out_.insert(out_.size() - 1, "}");
    prefix_ = {};
  }

 private:
  void put(std::string_view key, std::string_view value) {
    if (style_ == RecordStyle::csv) {
      out_ += value;
    } else if (style_ == RecordStyle::json) {
      (out_ += '"').append(key).append("\":").append(value.empty() ? "null" : value);
    } else {
      out_.append(prefix_).append(prefix_.empty() ? "" : "_").append(key);
    }
    out_ += ',';
  }

  std::string& out_;
  RecordStyle style_;
  std::string_view prefix_;
  std::string scratch_;
};

class JobRecords {
 public:
  explicit JobRecords(const SimulationReport& report) : report_(report), workload_(report.workload()) {
    for (const SimulatedRun& run : report.runs) node_lists_.emplace_back(run.input.cluster);
  }

  std::string csv_header() const {
    std::string line;
    append(line, RecordStyle::csv_header, 0, nullptr);
    return line;
  }

  // Hands over all records in order, many at a time, with `separator` between them.
  void write(RecordStyle style, std::string_view separator,
             const std::function<void(const std::string&)>& take) const {
    constexpr std::size_t jobs_a_chunk = 4096;
    constexpr std::size_t chunks_at_once = 16;
    const std::size_t jobs = workload_.jobs.size();
    std::vector<std::string> chunks;
    for (std::size_t first = 0; first < jobs; first += jobs_a_chunk * chunks_at_once) {
      chunks.resize(std::min(chunks_at_once, (jobs - first + jobs_a_chunk - 1) / jobs_a_chunk));
      for_each_in_parallel(chunks.size(), [&](std::size_t chunk) {
        std::string text = std::move(chunks[chunk]);
        text.clear();
        const std::size_t begin = first + chunk * jobs_a_chunk;
        for (auto job = static_cast<JobIndex>(begin); job < std::min(begin + jobs_a_chunk, jobs); ++job) {
          append(text += job == begin ? "" : separator, style, job, nullptr);
          for (const JobPart& part :
               std::ranges::equal_range(workload_.parts, workload_.jobs[job].group, {}, &JobPart::group))
            append(text += separator, style, job, &part);
        }
        chunks[chunk] = std::move(text);
      });
      for (const std::string& chunk : chunks) take(chunk);
    }
  }

 private:
  void append(std::string& text, RecordStyle style, JobIndex index, const JobPart* part) const {
    const WorkloadJob& job = workload_.jobs[index];
    const JobOwner& owner = workload_.owners[job.owner];
    if (style == RecordStyle::json) text += '{';
    FieldWriter fields(text, style);
    fields.text("job", workload_.texts[part ? part->id : job.id]);
    fields.text("name", workload_.texts[part ? part->name : job.name]);
    fields.text("user", owner.user);
    fields.time("submit", job.submit);
    append_fate(fields, report_.runs.size() - 1, index, part);
    if (report_.runs.size() == 2) {
      fields.open("old");
      append_fate(fields, 0, index, part);
      fields.close();
    }
    if (report_.calibration) {
      fields.text("account", owner.account);
      fields.text("qos", owner.qos);
      fields.time("real_wait", job.real_start == never ? never : job.real_start - job.submit);
    }
    if (workload_.counts_from > 0) fields.flag("counted", workload_.counts(job));
    text.pop_back();
    if (style == RecordStyle::json) text += '}';
  }

  void append_fate(FieldWriter& fields, std::size_t nth, JobIndex job, const JobPart* part) const {
    const SimulatedRun& run = report_.runs[nth];
    const JobIndex own =
        part ? run.part_records[static_cast<std::size_t>(part - workload_.parts.data())] : job;
    const scheduling::JobOutcome& record = run.outcome.jobs[own < run.outcome.jobs.size() ? own : job];
    const auto held =
        record.tenure == scheduling::no_index ? scheduling::Tenure() : run.outcome.tenures[record.tenure];
    std::string nodes;
    node_lists_[nth].append(nodes, run.outcome.runs_of(held));
    fields.text("state", to_string(record.state));
    fields.text("reason", run.outcome.reasons[record.reason]);
    fields.text("partition", record.partition == scheduling::no_index
                                 ? std::string_view()
                                 : run.input.cluster.partitions[record.partition].name);
    fields.time("start", record.start);
    fields.time("end", record.end);
    fields.time("wait", wait_of(workload_.jobs[job], record).value_or(never));
    fields.text("nodes", nodes);
    fields.number("cpus", held.cpus);
    fields.number("gpus", held.gpus);
    fields.number("memory", held.memory);
    fields.flag("backfilled", record.backfilled);
    fields.number("preemptions", record.preemptions);
  }

  const SimulationReport& report_;
  const Workload& workload_;
  std::vector<scheduling::NodeLists> node_lists_;  // by run
};

// A row for each run and partition, with the fields that JSON has. An empty value is that of the files.
void print_sweep_csv(std::ostream& out, const SimulationReport& report) {
  const scheduling::Alterations& keys = report.latest().alterations;
  std::vector<std::string> header;
  for (const auto& [key, value] : keys) header.push_back(csv_text(key));
  const Json columns = partition_json({});
  for (const auto& [key, value] : columns.items()) header.push_back(key == "name" ? "partition" : key);
  out << join(header) << '\n';
  for (const SimulatedRun& run : report.runs) {
    std::vector<scheduling::PartitionSummary> parts = run.summary.partitions;
    parts.push_back(run.summary.total);
    for (const scheduling::PartitionSummary& part : parts) {
      std::vector<std::string> row;
      for (const auto& [key, value] : run.alterations) row.push_back(csv_text(value));
      row.resize(keys.size());
      for (const Json& value : partition_json(part))
        row.push_back(value.is_null()     ? ""
                      : value.is_string() ? csv_text(value.get<std::string>())
                                          : value.dump());
      out << join(row) << '\n';
    }
  }
}

}  // namespace

void print_simulation_json(std::ostream& out, const SimulationReport& report) {
  JsonListPrinter printer(out, report.is_sweep() ? "sweep" : "jobs");
  if (report.is_sweep()) {
    for (std::size_t run = 1; run < report.runs.size(); ++run)
      printer.add(run_json(report, report.runs[run]));
  } else {
    JobRecords(report).write(RecordStyle::json, ",\n    ",
                             [&](const std::string& records) { printer.add_line(records); });
  }
  printer.finish(report_json(report));
}

void print_simulation_csv(std::ostream& out, const SimulationReport& report) {
  if (report.is_sweep()) return print_sweep_csv(out, report);
  const JobRecords records(report);
  out << records.csv_header() << '\n';
  records.write(RecordStyle::csv, "\n", [&](const std::string& lines) { out << lines << '\n'; });
}

}  // namespace confc::cli
