#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "scheduler/simulate/summary.h"

namespace confc::scheduling {

// The upper ends of the classes of waits, but for the last, which has none.
inline constexpr std::array<SimTime, 8> wait_classes{10,       60,        600,   3600,
                                                     4 * 3600, 12 * 3600, 86400, 3 * 86400};

// An outcome, averaged to a size that does not grow with the jobs or the nodes.
struct Charts {
  static constexpr std::size_t columns = 240;
  static constexpr std::size_t most_rows = 100;
  using Series = std::vector<double>;  // the mean over each column's stretch of time

  std::size_t nodes_per_row = 1;
  std::vector<Series> row_use;  // the share that jobs hold of what is scarcest: CPUs, GPUs or memory
  std::vector<Series> row_off;  // the share of its nodes that are powered down
  Series queue_length;
  Series cpu_use;
  Series gpu_use;  // empty without GPUs
  Series memory_use;
  Series cloud_nodes;  // empty without any
  std::array<std::size_t, wait_classes.size() + 1> waits{};
};

Charts chart(const Cluster& cluster, const Workload& workload, const SimulationOutcome& outcome,
             const MeasuredTime& time);

}  // namespace confc::scheduling
