#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/queue/outcome.h"
#include "scheduler/workload/workload.h"

namespace confc::scheduling {

// From a job's submission to its first start; empty when it never started.
std::optional<SimTime> wait_of(const WorkloadJob& job, const JobOutcome& outcome);

// The one that it had, or else the one that it asked for; empty when there is neither.
std::string_view partition_name(const Cluster& cluster, const Workload& workload, JobIndex job,
                                const JobOutcome& outcome);

// All are empty when no job started. A percentile is by nearest rank, so it is a wait that some job had.
struct WaitFigures {
  std::optional<double> mean;
  std::optional<SimTime> median;
  std::optional<SimTime> p95;
};

WaitFigures figures_of(std::vector<SimTime> waits);

// The stretch of time over which use is measured.
struct MeasuredTime {
  SimTime begin = 0;
  SimTime end = 0;

  SimTime overlap(SimTime from, SimTime until) const {
    return std::max<SimTime>(std::min(until, end) - std::max(from, begin), 0);
  }
};

MeasuredTime measured_time(const Workload& workload, const SimulationOutcome& outcome);

// Of the jobs that count.
struct PartitionSummary {
  std::string name;
  std::size_t jobs = 0;
  std::size_t completed = 0;
  std::size_t timed_out = 0;
  std::size_t cancelled = 0;
  std::size_t preempted = 0;   // ended by preemption
  std::size_t failed = 0;      // ended by an outage
  std::size_t never_ran = 0;   // rejected, or left waiting
  std::size_t unfinished = 0;  // left running
  WaitFigures waits;
  // The share of the partition's nodes that its own jobs held; empty where it has none of the resource.
  std::optional<double> cpu_use;
  std::optional<double> gpu_use;
  std::optional<double> memory_use;
  double cloud_node_hours = 0;

  std::size_t cut_short() const { return timed_out + cancelled + preempted + failed; }
};

struct Summary {
  std::vector<PartitionSummary> partitions;
  PartitionSummary total;
  MeasuredTime time;
};

Summary summarise(const Cluster& cluster, const Workload& workload, const SimulationOutcome& outcome);

// How the jobs of one user or partition fare under a new configuration.
struct WaitChange {
  std::string name;
  std::size_t jobs = 0;
  std::size_t sooner = 0;
  std::size_t later = 0;
  std::size_t newly_run = 0;
  std::size_t no_longer_run = 0;
  std::size_t compared = 0;  // those that start under both
  SimTime total_change = 0;

  double mean_change() const;
};

struct WaitComparison {
  WaitChange total;
  std::vector<WaitChange> partitions;  // these two run from the greatest gain to the greatest loss
  std::vector<WaitChange> users;
};

// A job counts under its partition in `cluster`, which `after` was simulated on.
WaitComparison compare(const Cluster& cluster, const Workload& workload, const SimulationOutcome& before,
                       const SimulationOutcome& after);

}  // namespace confc::scheduling
