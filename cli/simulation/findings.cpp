#include "cli/simulation/findings.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "cli/simulation/sentences.h"

namespace confc::cli {
namespace {

constexpr std::size_t most_finding_rows = 10;

void keep_first_rows(TextTable& rows) {
  if (rows.size() <= most_finding_rows + 2) return;
  std::vector<std::string> rest(rows[0].size());
  rest[0] = fmt::format("({} more)", rows.size() - 1 - most_finding_rows);
  rows.resize(1 + most_finding_rows);
  rows.push_back(std::move(rest));
}

void drop_empty_columns(TextTable& rows) {
  for (std::size_t column = rows[0].size(); column-- > 1;) {
    if (std::any_of(rows.begin() + 1, rows.end(), [&](const auto& row) { return row[column] != "-"; }))
      continue;
    for (auto& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
}

std::string count_cell(std::size_t count) { return count == 0 ? "-" : std::to_string(count); }

std::vector<std::string> agreement_row(const std::string& name, const scheduling::WaitAgreement& of) {
  return {name,
          std::to_string(of.jobs),
          wait_cell(of.real.mean),
          wait_cell(of.simulated.mean),
          of.error() ? fmt::format("{:+.0f}%", *of.error() * 100) : "-",
          wait_cell(of.real.p95),
          wait_cell(of.simulated.p95),
          count_cell(of.missed)};
}

}  // namespace

TextTable owners_table(const SimulationReport& report, const std::string& heading, OwnerList list) {
  TextTable rows{{heading, "JOBS", "OLD_MEAN_WAIT", "MEAN_WAIT", "P95_WAIT", "OLD_CPU_SHARE", "CPU_SHARE",
                  "GPU_SHARE", "FAIR_SHARE"}};
  const std::vector<scheduling::OwnerSummary>& before = report.runs[0].shares.*list;
  for (const scheduling::OwnerSummary& now : report.latest().shares.*list) {
    const bool is_shown = report.comparison && rows.size() <= most_finding_rows + 1;
    const auto found =
        is_shown ? std::ranges::find(before, now.name, &scheduling::OwnerSummary::name) : before.end();
    const scheduling::OwnerSummary old = found == before.end() ? scheduling::OwnerSummary() : *found;
    rows.push_back({now.name, std::to_string(now.jobs), wait_cell(old.waits.mean), wait_cell(now.waits.mean),
                    wait_cell(now.waits.p95), share_cell(old.cpu_share), share_cell(now.cpu_share),
                    share_cell(now.gpu_share), share_cell(now.fair_share)});
  }
  // One that has all the jobs says nothing that the summary does not.
  if (rows.size() == 2 && (report.latest().shares.*list)[0].jobs == report.latest().summary.total.jobs)
    rows.pop_back();
  drop_empty_columns(rows);
  keep_first_rows(rows);
  return rows;
}

TextTable holds_table(const SimulatedRun& run) {
  TextTable rows{{"HELD_BY", "LIMIT_OF", "JOBS_HELD", "TIME_HELD", "TIME_FOR_EACH"}};
  for (const scheduling::HeldTime& hold : run.outcome.holds) {
    rows.push_back({hold.reason, hold.holder, std::to_string(hold.jobs), brief_duration(hold.seconds),
                    brief_duration(hold.seconds / std::max(hold.jobs, 1U))});
  }
  keep_first_rows(rows);
  return rows;
}

TextTable calibration_table(const std::string& heading, const std::vector<scheduling::WaitAgreement>& groups,
                            const scheduling::WaitAgreement* total) {
  TextTable rows{
      {heading, "JOBS", "REAL_MEAN", "SIMULATED_MEAN", "ERROR", "REAL_P95", "SIMULATED_P95", "NOT_STARTED"}};
  for (const scheduling::WaitAgreement& group : groups) rows.push_back(agreement_row(group.name, group));
  const bool adds_total =
      total && (groups.size() != 1 || groups[0].jobs + groups[0].missed != total->jobs + total->missed);
  if (adds_total) rows.push_back(agreement_row("(all)", *total));
  drop_empty_columns(rows);
  std::vector<std::string> last = rows.back();
  if (adds_total) rows.pop_back();
  keep_first_rows(rows);
  if (adds_total) rows.push_back(std::move(last));
  return rows;
}

TextTable sweep_table(const SimulationReport& report, const std::string& partition) {
  TextTable rows{{swept_keys(report), "MEDIAN_WAIT", "MEAN_WAIT", "P95_WAIT", "CPU", "GPU", "CUT_SHORT",
                  "NEVER_RAN", "SHORTENED", "NEED_LONGER", "CLOUD_HOURS", "GOAL"}};
  const bool has_goal = report.goal && report.goal->partition == partition;
  for (const SimulatedRun& run : report.runs) {
    const scheduling::PartitionSummary* of = part_of(run.summary, partition);
    if (!of) continue;
    rows.push_back({swept_values(report, run), wait_cell(of->waits.median), wait_cell(of->waits.mean),
                    wait_cell(of->waits.p95), share_cell(of->cpu_use), share_cell(of->gpu_use),
                    count_cell(of->cut_short()), count_cell(of->never_ran),
                    count_cell(run.adjustments.shortened), count_cell(run.adjustments.need_longer),
                    of->cloud_node_hours > 0 ? fmt::format("{:.1f}", of->cloud_node_hours) : "-",
                    !has_goal                ? "-"
                    : report.meets_goal(run) ? "met"
                                             : "missed"});
  }
  drop_empty_columns(rows);
  return rows;
}

}  // namespace confc::cli
