#include "scheduler/simulate/charts.h"

#include <algorithm>

#include "scheduler/simulate/summary.h"

namespace confc::scheduling {
namespace {

// Sums levels that each last for a stretch of time, in constant time for each.
class LevelSum {
 public:
  explicit LevelSum(SimTime end) : width_(static_cast<double>(std::max<SimTime>(end, 1)) / Charts::columns) {}

  void add(SimTime begin, SimTime end, double level) {
    change(begin, level);
    change(end, -level);
  }

  Charts::Series over(double whole) const {
    Charts::Series series;
    double level = 0;
    for (std::size_t column = 0; column < Charts::columns; ++column) {
      level += changes_[column];
      series.push_back(whole > 0 ? std::max(level / whole, 0.0) : 0);
    }
    return series;
  }

 private:
  // A change within a column counts there for the part that is left, and in full from the next.
  void change(SimTime time, double by) {
    const double at = static_cast<double>(time) / width_;
    if (at >= Charts::columns) return;
    const auto column = static_cast<std::size_t>(at);
    const double past = at - static_cast<double>(column);
    changes_[column] += by * (1 - past);
    changes_[column + 1] += by * past;
  }

  double width_;
  std::array<double, Charts::columns + 1> changes_{};
};

void chart_nodes(const Cluster& cluster, const SimulationOutcome& outcome, SimTime end, Charts& charts) {
  const std::size_t count = cluster.nodes.size();
  const std::size_t per_row = charts.nodes_per_row =
      std::max<std::size_t>((count + Charts::most_rows - 1) / Charts::most_rows, 1);
  const std::size_t rows = (count + per_row - 1) / per_row;
  std::vector<LevelSum> used(rows, LevelSum(end));
  std::vector<LevelSum> off(rows, LevelSum(end));
  for (const Tenure& tenure : outcome.tenures) {
    double nodes = 0;
    for (const HeldNodes& run : outcome.runs_of(tenure)) nodes += run.count;
    for (const HeldNodes& run : outcome.runs_of(tenure)) {
      for (std::size_t node = run.first, last = run.first + run.count; node < last;) {
        const std::size_t in_row = std::min(per_row - node % per_row, last - node);
        used[node / per_row].add(tenure.begin, tenure.end, tenure.cpus * static_cast<double>(in_row) / nodes);
        node += in_row;
      }
    }
  }
  std::vector<double> cpus(rows);
  for (NodeId node = 0; node < count; ++node) {
    cpus[node / per_row] += cluster.group_of(node).cpus;
    if (outcome.dynamic_nodes[node]) off[node / per_row].add(0, never, 1);
  }
  for (const Uptime& up : outcome.uptimes) off[up.node / per_row].add(up.begin, up.end, -1);
  for (std::size_t row = 0; row < rows; ++row) {
    charts.row_use.push_back(used[row].over(cpus[row]));
    charts.row_off.push_back(off[row].over(static_cast<double>(std::min(per_row, count - row * per_row))));
  }
}

void chart_use(const Cluster& cluster, const SimulationOutcome& outcome, SimTime end, Charts& charts) {
  LevelSum cpus(end);
  LevelSum gpus(end);
  LevelSum memory(end);
  for (const Tenure& tenure : outcome.tenures) {
    cpus.add(tenure.begin, tenure.end, tenure.cpus);
    gpus.add(tenure.begin, tenure.end, tenure.gpus);
    memory.add(tenure.begin, tenure.end, static_cast<double>(tenure.memory));
  }
  double all_cpus = 0;
  double all_gpus = 0;
  double all_memory = 0;
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
    all_cpus += cluster.group_of(node).cpus;
    all_gpus += static_cast<double>(outcome.node_gpus[node]);
    all_memory += static_cast<double>(cluster.group_of(node).real_memory);
  }
  charts.cpu_use = cpus.over(all_cpus);
  charts.memory_use = memory.over(all_memory);
  if (all_gpus > 0) charts.gpu_use = gpus.over(all_gpus);

  LevelSum up(end);
  for (const Uptime& uptime : outcome.uptimes) up.add(uptime.begin, uptime.end, 1);
  if (!outcome.uptimes.empty()) charts.cloud_nodes = up.over(1);
}

}  // namespace

Charts chart(const Cluster& cluster, const Workload& workload, const SimulationOutcome& outcome,
             SimTime end) {
  Charts charts;
  chart_nodes(cluster, outcome, end, charts);
  chart_use(cluster, outcome, end, charts);
  LevelSum waiting(end);
  for (JobIndex job = 0; job < workload.jobs.size(); ++job) {
    const JobOutcome& record = outcome.jobs[job];
    if (record.state == JobStatus::rejected || record.state == JobStatus::unsubmitted) continue;
    waiting.add(workload.jobs[job].submit, std::min(record.first_start, record.end), 1);
    if (const auto wait = wait_of(workload.jobs[job], record)) {
      ++charts.waits[static_cast<std::size_t>(std::ranges::upper_bound(wait_classes, *wait) -
                                              wait_classes.begin())];
    }
  }
  charts.queue_length = waiting.over(1);
  return charts;
}

}  // namespace confc::scheduling
