#include "cli/simulation/sentences.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "cli/simulation/tables.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

using scheduling::PartitionSummary;

// "falls from 2h to 1h", "stays at 2h"
std::string movement(std::optional<double> before, std::optional<double> after,
                     std::string (*cell)(std::optional<double>)) {
  if (cell(before) == cell(after)) return "stays at " + cell(after);
  return fmt::format("{} from {} to {}", after < before ? "falls" : "rises", cell(before), cell(after));
}

std::string result_of_one(const PartitionSummary& all) {
  if (!all.waits.mean) return "No job starts.";
  return fmt::format("Half of the jobs start within {} and 95% within {}, while {} of the CPUs{} are in use.",
                     wait_cell(all.waits.median), wait_cell(all.waits.p95), share_cell(all.cpu_use),
                     all.gpu_use ? fmt::format(" and {} of the GPUs", share_cell(all.gpu_use)) : "");
}

std::string result_of_two(const PartitionSummary& before, const PartitionSummary& after) {
  std::string text = !before.waits.mean || !after.waits.mean
                         ? result_of_one(after)
                         : fmt::format(
                               "The mean wait {}, the time within which 95% of the jobs start {}, and the "
                               "use of the CPUs {}.",
                               movement(before.waits.mean, after.waits.mean, wait_cell),
                               movement(before.waits.p95, after.waits.p95, wait_cell),
                               movement(before.cpu_use, after.cpu_use, share_cell));
  if (after.never_ran > before.never_ran)
    text += fmt::format(" But {} would never run.", counted(after.never_ran - before.never_ran, "more job"));
  if (after.timed_out > before.timed_out)
    text +=
        fmt::format(" {} would run out of time.", counted(after.timed_out - before.timed_out, "more job"));
  return text;
}

std::string result_of_sweep(const SimulationReport& report) {
  const std::string partition = swept_partitions(report).front();
  const std::string jobs =
      partition.empty() ? "95% of all jobs" : "95% of the jobs in partition " + partition;
  const auto p95 = [&](const SimulatedRun& run) {
    const PartitionSummary* part = part_of(run.summary, partition);
    return part ? part->waits.p95 : std::nullopt;
  };
  const auto named = [&](const SimulatedRun& run) {
    const std::string keys = swept_keys(report);
    const bool is_size = istarts_with(keys, "nodes.") && keys.find(' ') == std::string::npos;
    const auto size = is_size ? parse_decimal(swept_values(report, run)) : std::nullopt;
    return size ? counted(*size, "node") + " in " + keys.substr(keys.find('.') + 1)
                : keys + " at " + swept_values(report, run);
  };
  const std::span tried = std::span(report.runs).subspan(1);
  const std::string present =
      p95(report.runs[0]) ? fmt::format(" As it is, that takes {}.", wait_cell(p95(report.runs[0]))) : "";
  if (const auto first = std::ranges::find_if(tried, [&](const auto& run) { return report.meets_goal(run); });
      first != tried.end()) {
    return fmt::format("The goal of {} is first met with {}: {} start within {}.{}",
                       brief_duration(report.goal->seconds), named(*first), jobs, wait_cell(p95(*first)),
                       present);
  }
  const auto turns_away = [&](const SimulatedRun& run) {
    return std::max(run.summary.total.never_ran, report.runs[0].summary.total.never_ran) -
           report.runs[0].summary.total.never_ran;
  };
  const SimulatedRun& best = *std::ranges::min_element(tried, {}, [&](const SimulatedRun& run) {
    return std::pair(turns_away(run), p95(run).value_or(never));
  });
  if (!p95(best)) return "With none of the values does a job start.";
  return fmt::format(
      "{}The best is {}: {} start within {}{}.{}",
      report.goal ? fmt::format("No value meets the goal of {}. ", brief_duration(report.goal->seconds)) : "",
      named(best), jobs, wait_cell(p95(best)),
      turns_away(best) > 0 ? fmt::format(", but {} would never run", counted(turns_away(best), "more job"))
                           : "",
      present);
}

std::string swept_part(const SimulationReport& report, const SimulatedRun& run,
                       std::string scheduling::Alteration::* part) {
  std::vector<std::string> varying;
  std::vector<std::string> all;
  for (std::size_t at = 0; at < run.alterations.size(); ++at) {
    all.push_back(run.alterations[at].*part);
    const auto differs = [&](const SimulatedRun& other) {
      return other.alterations[at].value != run.alterations[at].value;
    };
    if (std::any_of(report.runs.begin() + 1, report.runs.end(), differs)) varying.push_back(all.back());
  }
  return join(varying.empty() ? all : varying, " / ");
}

}  // namespace

std::string workload_sentence(const SimulationReport& report, const SimulatedRun& run) {
  const Workload& workload = report.workload();
  const WorkloadReport& read = report.jobs.report;
  std::string text = fmt::format("{} from {}", counted(workload.jobs.size(), "job"), report.snapshot_path);
  text += (report.snapshot_path.empty() || report.jobs_path.empty() ? "" : " and ") + report.jobs_path;
  if (read.steps > 0) text += fmt::format(", without {}", counted(read.steps, "job step"));
  if (read.repeated > 0) text += fmt::format(", without {}", counted(read.repeated, "repeated row"));
  if (read.sizeless > 0) text += fmt::format(", without {} that ended before they had a size", read.sizeless);
  if (read.bad_count > 0) text += fmt::format(", {} skipped", counted(read.bad_count, "bad record"));
  if (!workload.outages.empty())
    text += fmt::format(", with {} of nodes", counted(workload.outages.size(), "outage"));
  text += fmt::format(", over {}.", brief_duration(run.summary.time.end - run.summary.time.begin));
  const auto early =
      std::ranges::count_if(workload.jobs, [&](const WorkloadJob& job) { return !workload.counts(job); });
  if (early == 0) return text;
  return text + fmt::format(" Not counted: {} of the {} before that, which only warm the cluster up.",
                            counted(static_cast<std::uint64_t>(early), "job"),
                            brief_duration(run.summary.time.begin - run.outcome.begin));
}

std::string result_sentence(const SimulationReport& report) {
  if (report.is_sweep()) return result_of_sweep(report);
  const PartitionSummary& all = report.latest().summary.total;
  if (report.runs.size() == 2) return result_of_two(report.runs[0].summary.total, all);
  return result_of_one(all) +
         (all.never_ran > 0 ? fmt::format(" {} would never run.", counted(all.never_ran, "job")) : "");
}

std::string comparison_sentence(const scheduling::WaitChange& total) {
  std::string text =
      fmt::format("Of {}, {} {} sooner and {} later. The mean wait changes by {}.",
                  counted(total.jobs, "job"), total.sooner, total.sooner == 1 ? "starts" : "start",
                  total.later, signed_duration(std::llround(total.mean_change())));
  if (total.newly_run > 0) text += fmt::format(" {} can start only now.", counted(total.newly_run, "job"));
  if (total.no_longer_run > 0)
    text += fmt::format(" {} can no longer start.", counted(total.no_longer_run, "job"));
  return text;
}

std::string adjustment_sentence(const scheduling::Adjustments& adjustments) {
  if (adjustments.shortened == 0) return "";
  const std::string text =
      fmt::format("The time limit of {} was shortened to what is allowed, as people would do.",
                  counted(adjustments.shortened, "job"));
  if (adjustments.need_longer == 0) return text + " None really needs longer.";
  return text + fmt::format(
                    " Of those, {} would really need longer and be cut short, which leaves {:.{}f} CPU hours "
                    "of work undone.",
                    adjustments.need_longer, adjustments.lost_cpu_hours,
                    adjustments.lost_cpu_hours < 10 ? 2 : 0);
}

std::string calibration_sentence(const scheduling::Calibration& calibration) {
  const scheduling::WaitAgreement& all = calibration.total;
  if (all.jobs == 0)
    return "Under the present configuration, none of the jobs that really ran starts in the simulation.";
  const auto relative = calibration.relative(calibration.user_error);
  std::string text = fmt::format(
      "Under the present configuration the mean wait is {} in the simulation and was {} in reality. A user's "
      "mean wait is typically off by {}{}.",
      wait_cell(all.simulated.mean), wait_cell(all.real.mean), wait_cell(calibration.user_error),
      relative ? fmt::format(", or {}", share_cell(relative)) : "");
  if (all.missed > 0)
    text += fmt::format(" The simulation fails to start {} that really ran.", counted(all.missed, "job"));
  return text;
}

std::string trust_sentence(const scheduling::Calibration& calibration) {
  using scheduling::Agreement;
  const Agreement agreement = calibration.agreement();
  return agreement == Agreement::close ? "The simulation is close to what really happened."
         : agreement == Agreement::rough
             ? "The simulation is only roughly like what really happened: trust large differences, and not "
               "small ones."
             : "The simulation is far from what really happened: do not decide by it. It may lack outages "
               "(--events), past usage (--warm-up) or accounts.cfg, or the configuration has changed since.";
}

std::vector<std::string> swept_partitions(const SimulationReport& report) {
  std::vector<std::string> names;
  if (report.goal) names.push_back(report.goal->partition);
  if (report.altered_partitions.size() > 1) names.emplace_back();
  names.insert(names.end(), report.altered_partitions.begin(), report.altered_partitions.end());
  if (names.empty() || report.latest().summary.partitions.size() > 1) names.emplace_back();
  std::vector<std::string> distinct;
  for (const std::string& name : names) {
    if (std::ranges::count(distinct, name) == 0) distinct.push_back(name);
  }
  return distinct;
}

std::string swept_keys(const SimulationReport& report) {
  return swept_part(report, report.latest(), &scheduling::Alteration::key);
}

std::string swept_values(const SimulationReport& report, const SimulatedRun& run) {
  return run.alterations.empty() ? "as it is" : swept_part(report, run, &scheduling::Alteration::value);
}

}  // namespace confc::cli
