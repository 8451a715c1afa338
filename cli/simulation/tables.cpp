#include "cli/simulation/tables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ostream>
#include <sstream>

#include <fmt/format.h>

#include "cli/render/table.h"
#include "compiler/source/text.h"
#include "scheduler/explain/why.h"

namespace confc::cli {
namespace {

using scheduling::JobOutcome;
using scheduling::JobStatus;

constexpr std::size_t rows_at_each_end = 5;

std::string text_cell(std::string_view text) { return std::string(text.empty() ? "-" : text); }

// As squeue prints the time used.
std::string clock_time(SimTime s) {
  if (s >= 86400) return fmt::format("{}-{:02}:{:02}:{:02}", s / 86400, s / 3600 % 24, s / 60 % 60, s % 60);
  if (s >= 3600) return fmt::format("{}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
  return fmt::format("{}:{:02}", s / 60, s % 60);
}

std::vector<std::string> summary_row(const std::string& name, const scheduling::PartitionSummary& of,
                                     bool counts_memory) {
  return {name,
          std::to_string(of.jobs),
          std::to_string(of.completed),
          std::to_string(of.cut_short()),
          std::to_string(of.never_ran),
          wait_cell(of.waits.median),
          wait_cell(of.waits.p95),
          share_cell(of.cpu_use),
          share_cell(of.gpu_use),
          counts_memory ? share_cell(of.memory_use) : "-",
          of.cloud_node_hours > 0 ? fmt::format("{:.1f}", of.cloud_node_hours) : "-"};
}

std::string_view squeue_state(JobStatus state) {
  if (state == JobStatus::pending) return "PD";
  if (state == JobStatus::configuring) return "CF";
  return state == JobStatus::suspended ? "S" : "R";
}

}  // namespace

std::string wait_cell(std::optional<double> wait) { return wait ? brief_duration(std::llround(*wait)) : "-"; }

std::string share_cell(std::optional<double> share) {
  return share ? fmt::format("{:.0f}%", *share * 100) : "-";
}

void print_indented(std::ostream& out, const TextTable& rows, std::size_t more) {
  std::ostringstream table;
  print_table(table, rows);
  const std::string text = table.str();
  for (const std::string_view line : split(text, "\n")) out << "  " << line << '\n';
  if (more > 0) out << "  and " << more << " more\n";
}

TextTable summary_table(const scheduling::Summary& summary) {
  TextTable rows{{"PARTITION", "JOBS", "DONE", "CUT_SHORT", "NEVER_RAN", "MEDIAN_WAIT", "P95_WAIT", "CPU",
                  "GPU", "MEMORY", "CLOUD_HOURS"}};
  // Jobs hold no memory where the cluster does not count it.
  const bool counts_memory = summary.total.memory_use > 0.0;
  for (const auto& partition : summary.partitions)
    rows.push_back(summary_row(partition.name, partition, counts_memory));
  if (summary.partitions.size() != 1 || summary.partitions[0].jobs != summary.total.jobs) {
    rows.push_back(summary_row("(all)", summary.total, counts_memory));
  }
  return rows;
}

TextTable never_ran_table(const SimulationReport& report, const SimulatedRun& run) {
  const Workload& workload = report.workload();
  std::map<std::uint32_t, std::pair<JobIndex, std::size_t>> by_reason;
  for (JobIndex job = 0; job < workload.jobs.size(); ++job) {
    const JobOutcome& record = run.outcome.jobs[job];
    if (!workload.counts(workload.jobs[job])) continue;
    if (record.state != JobStatus::rejected &&
        (record.state != JobStatus::pending || record.first_start != never))
      continue;
    ++by_reason.try_emplace(record.reason, job, 0).first->second.second;
  }
  TextTable rows{{"NEVER_RAN", "STATE", "REASON", "FIRST_JOB"}};
  if (by_reason.empty()) return rows;
  Scheduler scheduler(run.input.cluster, report.start);
  for (const auto& [reason, jobs] : by_reason) {
    const auto [first, count] = jobs;
    const WorkloadJob& job = workload.jobs[first];
    std::string example(workload.texts[job.id]);
    JobRequest request = workload.request_of(job);
    request.hold = false;
    const std::string why = why_never(scheduler, request).value_or("");
    if (!why.empty()) example += ": " + why;
    rows.push_back({std::to_string(count), to_upper(to_string(run.outcome.jobs[first].state)),
                    run.outcome.reasons[reason], std::move(example)});
  }
  return rows;
}

TextTable change_table(const std::string& heading, const std::vector<scheduling::WaitChange>& changes) {
  TextTable rows{{heading, "JOBS", "SOONER", "LATER", "ONLY_NOW", "NO_LONGER", "MEAN_WAIT_CHANGE"}};
  for (const auto& change : changes) {
    if (change.sooner + change.later + change.newly_run + change.no_longer_run == 0) continue;
    rows.push_back({change.name, std::to_string(change.jobs), std::to_string(change.sooner),
                    std::to_string(change.later), std::to_string(change.newly_run),
                    std::to_string(change.no_longer_run),
                    signed_duration(std::llround(change.mean_change()))});
  }
  if (rows.size() > 2 * rows_at_each_end + 2) {
    const auto gap = rows.erase(rows.begin() + 1 + rows_at_each_end, rows.end() - rows_at_each_end);
    rows.insert(gap, std::vector<std::string>(rows[0].size(), "..."));
  }
  return rows;
}

TextTable notable_jobs_table(const SimulationReport& report) {
  const Workload& workload = report.workload();
  const auto wait = [&](const SimulatedRun& run, JobIndex job) {
    return wait_of(workload.jobs[job], run.outcome.jobs[job]);
  };
  std::vector<std::pair<SimTime, JobIndex>> ranked;
  for (JobIndex job = 0; job < workload.jobs.size(); ++job) {
    const SimTime now = wait(report.latest(), job).value_or(report.comparison ? never : 0);
    const SimTime before = report.comparison ? wait(report.runs[0], job).value_or(never) : 0;
    if (now != before && workload.counts(workload.jobs[job]))
      ranked.emplace_back(-std::abs(now - before), job);
  }
  const auto shown =
      ranked.begin() + static_cast<std::ptrdiff_t>(std::min(ranked.size(), 2 * rows_at_each_end));
  std::partial_sort(ranked.begin(), shown, ranked.end());
  ranked.erase(shown, ranked.end());
  TextTable rows{{"JOB", "NAME", "USER", "WAIT"}};
  if (report.comparison) rows[0] = {"JOB", "NAME", "USER", "OLD_WAIT", "NEW_WAIT"};
  for (const auto& [rank, index] : ranked) {
    const WorkloadJob& job = workload.jobs[index];
    rows.push_back({text_cell(workload.texts[job.id]), text_cell(workload.texts[job.name]),
                    text_cell(workload.owners[job.owner].user)});
    for (const SimulatedRun& run : report.runs)
      rows.back().push_back(wait(run, index) ? wait_cell(wait(run, index)) : "never");
  }
  return rows;
}

TextTable sinfo_table(const SimulatedRun& run) {
  const Cluster& cluster = run.input.cluster;
  TextTable rows{{"PARTITION", "AVAIL", "TIMELIMIT", "NODES", "STATE", "NODELIST"}};
  for (const Partition& partition : cluster.partitions) {
    std::map<std::string_view, std::vector<NodeId>> by_state;
    for (const NodeId node : partition.nodes) by_state[run.outcome.node_states[node]].push_back(node);
    if (by_state.empty()) by_state["n/a"];
    for (const auto& [state, nodes] : by_state) {
      rows.push_back({partition.name + (partition.is_default ? "*" : ""),
                      to_lower(to_string(partition.state)),
                      partition.max_time == unlimited ? "infinite" : format_minutes(partition.max_time),
                      std::to_string(nodes.size()), std::string(state), cluster.fold(nodes)});
    }
  }
  return rows;
}

TextTable squeue_table(const Workload& workload, const SimulatedRun& run) {
  const Cluster& cluster = run.input.cluster;
  TextTable rows{{"JOBID", "PARTITION", "NAME", "USER", "ST", "TIME", "NODES", "NODELIST(REASON)"}};
  for (JobIndex index = 0; index < workload.jobs.size(); ++index) {
    const JobOutcome& record = run.outcome.jobs[index];
    if (record.state == JobStatus::unsubmitted || has_ended(record.state)) continue;
    const WorkloadJob& job = workload.jobs[index];
    const auto nodes = run.outcome.nodes_of(record);
    rows.push_back(
        {text_cell(workload.texts[job.id]), cluster.partitions[record.partition].name,
         text_cell(workload.texts[job.name]), text_cell(workload.owners[job.owner].user),
         std::string(squeue_state(record.state)), clock_time(record.time_used),
         std::to_string(nodes.empty() ? workload.resources_of(index).min_nodes.value_or(1) : nodes.size()),
         nodes.empty() ? fmt::format("({})", run.outcome.reasons[record.reason]) : cluster.fold(nodes)});
  }
  return rows;
}

}  // namespace confc::cli
