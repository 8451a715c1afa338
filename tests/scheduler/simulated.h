#pragma once

#include <string>
#include <vector>

#include "scheduler/simulate/simulate.h"
#include "scheduler/workload/reader.h"
#include "tests/support/cluster.h"

namespace confc::scheduling {

// A jobs file, simulated on a configuration that selects cores with cons_tres unless it says otherwise.
struct Simulated {
  Simulated(const std::string& conf, std::string_view jobs, const SimulationOptions& options = {})
      : cluster(test::cluster_of("SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n" + conf)) {
    const MemoryFileSystem files({});
    WorkloadReader reader(files, "jobs", {});
    workload = reader.add(jobs).and_then([&] { return reader.finish(); }).value().workload;
    outcome = simulate(cluster, workload, options);
  }

  std::vector<SimTime> starts() const {
    std::vector<SimTime> times;
    for (const JobOutcome& job : outcome.jobs) times.push_back(job.start);
    return times;
  }

  // Each job as "completed 0-60 n[1-2]" or "pending Dependency".
  std::vector<std::string> fates() const {
    std::vector<std::string> all;
    for (const JobOutcome& job : outcome.jobs) {
      std::string text(to_string(job.state));
      if (job.start != never) text += " " + std::to_string(job.start) + "-";
      if (job.start != never && job.end != never) text += std::to_string(job.end);
      if (job.tenure != no_index) text += " " + cluster.fold(outcome.nodes_of(job));
      if (job.reason != 0) text += " " + outcome.reasons[job.reason];
      all.push_back(text);
    }
    return all;
  }

  Cluster cluster;
  Workload workload;
  SimulationOutcome outcome;
};

// One-CPU nodes n1 to nCOUNT in one partition.
inline std::string plain_nodes(int count) {
  return "NodeName=n[1-" + std::to_string(count) + "] CPUs=1\nPartitionName=p Nodes=ALL Default=YES\n";
}

}  // namespace confc::scheduling
