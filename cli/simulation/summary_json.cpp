#include "cli/simulation/summary_json.h"

#include <algorithm>

namespace confc::cli {
namespace {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json name_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

template <typename Item>
Json list_json(const std::vector<Item>& items, Json (*item_json)(const Item&)) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(item_json(item));
  return list;
}

Json waits_json(const scheduling::WaitFigures& waits) {
  return {{"mean_wait", or_null(waits.mean)},
          {"median_wait", or_null(waits.median)},
          {"p95_wait", or_null(waits.p95)}};
}

Json owner_json(const scheduling::OwnerSummary& of) {
  Json json{{"name", of.name}, {"jobs", of.jobs}};
  json.update(waits_json(of.waits));
  json.update({{"cpu_hours", of.cpu_hours},
               {"gpu_hours", of.gpu_hours},
               {"cpu_share", or_null(of.cpu_share)},
               {"gpu_share", or_null(of.gpu_share)},
               {"fair_share", or_null(of.fair_share)}});
  return json;
}

Json hold_json(const scheduling::HeldTime& hold) {
  return {{"reason", hold.reason}, {"holder", hold.holder}, {"seconds", hold.seconds}, {"jobs", hold.jobs}};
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

Json agreement_json(const scheduling::WaitAgreement& of) {
  return {{"name", name_or_null(of.name)},
          {"jobs", of.jobs},
          {"not_started", of.missed},
          {"real", waits_json(of.real)},
          {"simulated", waits_json(of.simulated)},
          {"error", or_null(of.error())}};
}

Json calibration_json(const scheduling::Calibration& calibration) {
  return {{"agreement", to_string(calibration.agreement())},
          {"user_error", or_null(calibration.relative(calibration.user_error))},
          {"job_error", or_null(calibration.relative(calibration.job_error))},
          {"total", agreement_json(calibration.total)},
          {"partitions", list_json(calibration.partitions, agreement_json)},
          {"accounts", list_json(calibration.accounts, agreement_json)}};
}

Json workload_json(const SimulationReport& report) {
  const Workload& workload = report.workload();
  const WorkloadReport& read = report.jobs.report;
  return {{"format", read.format},
          {"steps", read.steps},
          {"skipped", read.bad_count},
          {"without_size", read.sizeless},
          {"repeated", read.repeated},
          {"warm_up_jobs", std::ranges::count_if(
                               workload.jobs, [&](const WorkloadJob& job) { return !workload.counts(job); })},
          {"outages", workload.outages.size()},
          {"epoch", or_null(workload.epoch)}};
}

}  // namespace

Json partition_json(const scheduling::PartitionSummary& summary) {
  Json json{{"name", name_or_null(summary.name)}, {"jobs", summary.jobs},
            {"completed", summary.completed},     {"timed_out", summary.timed_out},
            {"cancelled", summary.cancelled},     {"preempted", summary.preempted},
            {"failed", summary.failed},           {"never_ran", summary.never_ran},
            {"unfinished", summary.unfinished}};
  json.update(waits_json(summary.waits));
  json.update({{"cpu_use", or_null(summary.cpu_use)},
               {"gpu_use", or_null(summary.gpu_use)},
               {"memory_use", or_null(summary.memory_use)},
               {"cloud_node_hours", summary.cloud_node_hours}});
  return json;
}

Json run_json(const SimulationReport& report, const SimulatedRun& run) {
  Json json = Json::object();
  for (const auto& [key, value] : run.alterations) json["set"][key] = value;
  if (report.goal) json["meets_goal"] = report.meets_goal(run);
  json.update({{"end", run.outcome.end},
               {"measured", {{"begin", run.summary.time.begin}, {"end", run.summary.time.end}}},
               {"total", partition_json(run.summary.total)},
               {"partitions", list_json(run.summary.partitions, partition_json)},
               {"accounts", list_json(run.shares.accounts, owner_json)},
               {"users", list_json(run.shares.users, owner_json)},
               {"qos", list_json(run.shares.qos, owner_json)},
               {"holds", list_json(run.outcome.holds, hold_json)},
               {"adjusted",
                {{"shortened", run.adjustments.shortened},
                 {"need_longer", run.adjustments.need_longer},
                 {"lost_cpu_hours", run.adjustments.lost_cpu_hours},
                 {"unreserved", run.adjustments.unreserved}}}});
  for (NodeId node = 0; report.at && node < run.outcome.node_states.size(); ++node) {
    json["nodes"].push_back(
        {{"name", run.input.cluster.nodes[node].name}, {"state", run.outcome.node_states[node]}});
  }
  return json;
}

Json report_json(const SimulationReport& report) {
  Json json = report.is_sweep() ? Json::object() : run_json(report, report.latest());
  if (report.runs.size() > 1) json["old"] = run_json(report, report.runs[0]);
  if (const auto& changes = report.comparison) {
    json["changes"] = {{"total", wait_change_json(changes->total)},
                       {"partitions", list_json(changes->partitions, wait_change_json)},
                       {"users", list_json(changes->users, wait_change_json)}};
  }
  if (report.goal)
    json["goal"] = {{"partition", name_or_null(report.goal->partition)}, {"p95_wait", report.goal->seconds}};
  json["calibration"] = report.calibration ? calibration_json(*report.calibration) : Json();
  json["workload"] = workload_json(report);
  json["warnings"] = report.warnings();
  return json;
}

}  // namespace confc::cli
