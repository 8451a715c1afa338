#include "scheduler/simulate/charts.h"

#include <algorithm>

namespace confc::scheduling {
namespace {

// Sums levels that each last for a stretch of time, in constant time for each.
class LevelSum {
 public:
  explicit LevelSum(const MeasuredTime& time)
      : begin_(time.begin),
        width_(static_cast<double>(std::max<SimTime>(time.end - time.begin, 1)) / Charts::columns) {}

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
    const double at = static_cast<double>(std::max<SimTime>(time - begin_, 0)) / width_;
    if (at >= Charts::columns) return;
    const auto column = static_cast<std::size_t>(at);
    const double past = at - static_cast<double>(column);
    changes_[column] += by * (1 - past);
    changes_[column + 1] += by * past;
  }

  SimTime begin_;
  double width_;
  std::array<double, Charts::columns + 1> changes_{};
};

// The CPUs, GPUs and memory of some nodes, and how much of each is held over time.
struct PoolUse {
  explicit PoolUse(const MeasuredTime& time) : cpus(time), gpus(time), memory(time) {}

  void add_node(const Cluster& cluster, const SimulationOutcome& outcome, NodeId node) {
    ++nodes;
    all_cpus += cluster.group_of(node).cpus;
    all_gpus += static_cast<double>(outcome.node_gpus[node]);
    all_memory += static_cast<double>(cluster.group_of(node).real_memory);
  }

  void add(const Tenure& tenure, double part) {
    cpus.add(tenure.begin, tenure.end, part * tenure.cpus);
    if (tenure.gpus > 0) gpus.add(tenure.begin, tenure.end, part * tenure.gpus);
    memory.add(tenure.begin, tenure.end, part * static_cast<double>(tenure.memory));
  }

  Charts::Series fullness() const {
    Charts::Series most = cpus.over(all_cpus);
    for (const Charts::Series& other : {gpus.over(all_gpus), memory.over(all_memory)})
      std::ranges::transform(most, other, most.begin(), std::ranges::max);
    return most;
  }

  LevelSum cpus;
  LevelSum gpus;
  LevelSum memory;
  double nodes = 0;
  double all_cpus = 0;
  double all_gpus = 0;
  double all_memory = 0;
};

// Each row has two pools, so that busy GPUs do not make its other nodes look full.
std::vector<Charts::Series> use_of_rows(const Cluster& cluster, const SimulationOutcome& outcome,
                                        const MeasuredTime& time, std::size_t rows, std::size_t per_row) {
  const auto pool_of = [&](NodeId node) {
    return 2 * (node / per_row) + (outcome.node_gpus[node] > 0 ? 1 : 0);
  };
  std::vector<PoolUse> pools(2 * rows, PoolUse(time));
  std::vector<NodeId> next_pool(cluster.nodes.size());  // the first later node that is in another
  for (auto node = static_cast<NodeId>(next_pool.size()); node-- > 0;) {
    pools[pool_of(node)].add_node(cluster, outcome, node);
    const bool goes_on = node + 1 < next_pool.size() && pool_of(node + 1) == pool_of(node);
    next_pool[node] = goes_on ? next_pool[node + 1] : node + 1;
  }
  for (const Tenure& tenure : outcome.tenures) {
    double nodes = 0;
    for (const HeldNodes& run : outcome.runs_of(tenure)) nodes += run.count;
    for (const HeldNodes& run : outcome.runs_of(tenure)) {
      for (NodeId node = run.first, last = run.first + run.count; node < last; node = next_pool[node])
        pools[pool_of(node)].add(tenure, (std::min(next_pool[node], last) - node) / nodes);
    }
  }
  std::vector<Charts::Series> use(rows, Charts::Series(Charts::columns));
  for (std::size_t pool = 0; pool < pools.size(); ++pool) {
    const double weight = pools[pool].nodes / (pools[pool].nodes + pools[pool ^ 1U].nodes);
    const Charts::Series fullness = pools[pool].fullness();
    for (std::size_t column = 0; column < Charts::columns; ++column)
      use[pool / 2][column] += weight * fullness[column];
  }
  return use;
}

void chart_nodes(const Cluster& cluster, const SimulationOutcome& outcome, const MeasuredTime& time,
                 Charts& charts) {
  const std::size_t count = cluster.nodes.size();
  const std::size_t per_row = charts.nodes_per_row =
      std::max<std::size_t>((count + Charts::most_rows - 1) / Charts::most_rows, 1);
  const std::size_t rows = (count + per_row - 1) / per_row;
  charts.row_use = use_of_rows(cluster, outcome, time, rows, per_row);
  std::vector<LevelSum> off(rows, LevelSum(time));
  for (NodeId node = 0; node < count; ++node) {
    if (outcome.dynamic_nodes[node]) off[node / per_row].add(0, never, 1);
  }
  for (const Uptime& up : outcome.uptimes) off[up.node / per_row].add(up.begin, up.end, -1);
  for (std::size_t row = 0; row < rows; ++row)
    charts.row_off.push_back(off[row].over(static_cast<double>(std::min(per_row, count - row * per_row))));
}

void chart_use(const Cluster& cluster, const SimulationOutcome& outcome, const MeasuredTime& time,
               Charts& charts) {
  PoolUse all(time);
  for (const Tenure& tenure : outcome.tenures) all.add(tenure, 1);
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) all.add_node(cluster, outcome, node);
  charts.cpu_use = all.cpus.over(all.all_cpus);
  charts.memory_use = all.memory.over(all.all_memory);
  if (all.all_gpus > 0) charts.gpu_use = all.gpus.over(all.all_gpus);

  LevelSum up(time);
  for (const Uptime& uptime : outcome.uptimes) up.add(uptime.begin, uptime.end, 1);
  if (!outcome.uptimes.empty()) charts.cloud_nodes = up.over(1);
}

}  // namespace

Charts chart(const Cluster& cluster, const Workload& workload, const SimulationOutcome& outcome,
             const MeasuredTime& time) {
  Charts charts;
  chart_nodes(cluster, outcome, time, charts);
  chart_use(cluster, outcome, time, charts);
  LevelSum waiting(time);
  for (JobIndex job = 0; job < workload.jobs.size(); ++job) {
    const JobOutcome& record = outcome.jobs[job];
    if (record.state == JobStatus::rejected || record.state == JobStatus::unsubmitted) continue;
    waiting.add(workload.jobs[job].submit, std::min(record.first_start, record.end), 1);
    if (const auto wait = wait_of(workload.jobs[job], record); wait && workload.counts(workload.jobs[job])) {
      ++charts.waits[static_cast<std::size_t>(std::ranges::upper_bound(wait_classes, *wait) -
                                              wait_classes.begin())];
    }
  }
  charts.queue_length = waiting.over(1);
  return charts;
}

}  // namespace confc::scheduling
