#include "scheduler/simulate/summary.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace confc::scheduling {
namespace {

struct PartitionTally {
  PartitionSummary summary;
  std::vector<SimTime> waits;
  double cpu_seconds = 0;
  double gpu_seconds = 0;
  double memory_seconds = 0;
};

void tally_job(PartitionTally& tally, const WorkloadJob& job, const JobOutcome& outcome) {
  PartitionSummary& summary = tally.summary;
  ++summary.jobs;
  if (const auto wait = wait_of(job, outcome)) tally.waits.push_back(*wait);
  if (outcome.state == JobStatus::completed) {
    ++summary.completed;
  } else if (outcome.state == JobStatus::timeout) {
    ++summary.timed_out;
  } else if (outcome.state == JobStatus::cancelled) {
    ++summary.cancelled;
  } else if (outcome.state == JobStatus::preempted) {
    ++summary.preempted;
  } else if (outcome.first_start == never) {
    ++summary.never_ran;
  } else {
    ++(has_ended(outcome.state) ? summary.failed : summary.unfinished);
  }
}

void tally_tenure(PartitionTally& tally, const Tenure& tenure, const MeasuredTime& time) {
  const auto length = static_cast<double>(time.overlap(tenure.begin, tenure.end));
  tally.cpu_seconds += length * tenure.cpus;
  tally.gpu_seconds += length * tenure.gpus;
  tally.memory_seconds += length * static_cast<double>(tenure.memory);
}

SimTime percentile(std::vector<SimTime>& waits, std::size_t percent) {
  const auto at = waits.begin() + static_cast<std::ptrdiff_t>((waits.size() * percent + 99) / 100 - 1);
  std::nth_element(waits.begin(), at, waits.end());
  return *at;
}

PartitionSummary close_tally(PartitionTally& tally, const Cluster& cluster, const std::vector<NodeId>& nodes,
                             const SimulationOutcome& outcome, const std::vector<SimTime>& uptime,
                             const MeasuredTime& time) {
  PartitionSummary& summary = tally.summary;
  double cpus = 0;
  double gpus = 0;
  double memory = 0;
  SimTime up = 0;
  for (const NodeId node : nodes) {
    cpus += cluster.group_of(node).cpus;
    gpus += static_cast<double>(outcome.node_gpus[node]);
    memory += static_cast<double>(cluster.group_of(node).real_memory);
    up += uptime[node];
  }
  const auto length = static_cast<double>(std::max<SimTime>(time.end - time.begin, 1));
  if (cpus > 0) summary.cpu_use = tally.cpu_seconds / (cpus * length);
  if (gpus > 0) summary.gpu_use = tally.gpu_seconds / (gpus * length);
  if (memory > 0) summary.memory_use = tally.memory_seconds / (memory * length);
  summary.cloud_node_hours = static_cast<double>(up) / 3600;
  summary.waits = figures_of(std::move(tally.waits));
  return summary;
}

void count_change(WaitChange& change, std::optional<SimTime> before, std::optional<SimTime> after) {
  ++change.jobs;
  if (before && after) {
    ++change.compared;
    change.total_change += *after - *before;
    if (after != before) ++(after < before ? change.sooner : change.later);
  } else if (before || after) {
    ++(after ? change.newly_run : change.no_longer_run);
  }
}

std::vector<WaitChange> by_gain(std::map<std::string_view, WaitChange>& named) {
  std::vector<WaitChange> changes;
  for (auto& [name, change] : named) {
    change.name = name;
    changes.push_back(std::move(change));
  }
  std::ranges::stable_sort(changes, {}, &WaitChange::mean_change);
  return changes;
}

}  // namespace

std::optional<SimTime> wait_of(const WorkloadJob& job, const JobOutcome& outcome) {
  return outcome.first_start == never ? std::nullopt : std::optional(outcome.first_start - job.submit);
}

std::string_view partition_name(const Cluster& cluster, const Workload& workload, JobIndex job,
                                const JobOutcome& outcome) {
  if (outcome.partition != no_index) return cluster.partitions[outcome.partition].name;
  const std::vector<std::string>& asked = workload.resources_of(job).partitions;
  return asked.empty() ? std::string_view() : asked.front();
}

WaitFigures figures_of(std::vector<SimTime> waits) {
  if (waits.empty()) return {};
  const double sum = std::accumulate(waits.begin(), waits.end(), 0.0);
  return {sum / static_cast<double>(waits.size()), percentile(waits, 50), percentile(waits, 95)};
}

MeasuredTime measured_time(const Workload& workload, const SimulationOutcome& outcome) {
  const SimTime begin = std::max(outcome.begin, workload.counts_from);
  return {begin, std::max(begin, workload.counts_until > begin ? std::min(outcome.end, workload.counts_until)
                                                               : outcome.end)};
}

Summary summarise(const Cluster& cluster, const Workload& workload, const SimulationOutcome& outcome) {
  std::vector<PartitionTally> tallies(cluster.partitions.size());
  PartitionTally total;
  for (JobIndex job = 0; job < workload.jobs.size(); ++job) {
    const JobOutcome& record = outcome.jobs[job];
    if (record.state == JobStatus::unsubmitted || !workload.counts(workload.jobs[job])) continue;
    tally_job(total, workload.jobs[job], record);
    if (record.partition != no_index) tally_job(tallies[record.partition], workload.jobs[job], record);
  }
  Summary summary{.time = measured_time(workload, outcome)};
  for (const Tenure& tenure : outcome.tenures) {
    tally_tenure(total, tenure, summary.time);
    tally_tenure(tallies[tenure.partition], tenure, summary.time);
  }
  // Nodes that idle on before the first job or after the last cost money too.
  const MeasuredTime billed{workload.counts_from, summary.time.end < outcome.end ? summary.time.end : never};
  std::vector<SimTime> uptime(cluster.nodes.size());
  for (const Uptime& up : outcome.uptimes) uptime[up.node] += billed.overlap(up.begin, up.end);

  for (std::size_t index = 0; index < tallies.size(); ++index) {
    tallies[index].summary.name = cluster.partitions[index].name;
    summary.partitions.push_back(close_tally(tallies[index], cluster, cluster.partitions[index].nodes.ids(),
                                             outcome, uptime, summary.time));
  }
  std::vector<NodeId> all(cluster.nodes.size());
  std::iota(all.begin(), all.end(), 0);
  summary.total = close_tally(total, cluster, all, outcome, uptime, summary.time);
  return summary;
}

double WaitChange::mean_change() const {
  return compared == 0 ? 0 : static_cast<double>(total_change) / static_cast<double>(compared);
}

WaitComparison compare(const Cluster& cluster, const Workload& workload, const SimulationOutcome& before,
                       const SimulationOutcome& after) {
  WaitComparison comparison;
  std::map<std::string_view, WaitChange> partitions;
  std::map<std::string_view, WaitChange> users;
  for (JobIndex index = 0; index < workload.jobs.size(); ++index) {
    const WorkloadJob& job = workload.jobs[index];
    if (!workload.counts(job)) continue;
    const auto old_wait = wait_of(job, before.jobs[index]);
    const auto new_wait = wait_of(job, after.jobs[index]);
    count_change(comparison.total, old_wait, new_wait);
    if (const std::string& user = workload.owners[job.owner].user; !user.empty())
      count_change(users[user], old_wait, new_wait);
    if (const std::string_view name = partition_name(cluster, workload, index, after.jobs[index]);
        !name.empty())
      count_change(partitions[name], old_wait, new_wait);
  }
  comparison.partitions = by_gain(partitions);
  comparison.users = by_gain(users);
  return comparison;
}

}  // namespace confc::scheduling
