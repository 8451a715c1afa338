#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/text.h"
#include "scheduler/explain/why.h"
#include "scheduler/job/jobs.h"
#include "scheduler/job/sbatch/sbatch.h"
#include "scheduler/simulate/place.h"
#include "tests/support/cluster.h"

namespace confc::test {

// A cluster to submit jobs to.
struct Desk {
  explicit Desk(std::string_view config, Release release = newest_release,
                scheduling::LimitKinds limits = scheduling::all_limits())
      : cluster(in_controller_order(cluster_of(config, release))), scheduler(cluster, limits) {}

  JobRequest request(std::string_view options) const {
    const MemoryFileSystem no_files({});
    const bool has_components = options.find(" : ") != options.npos;
    auto submission = has_components
                          ? JobReader(no_files, cluster.release()).from_line("jobs", 1, options).submission
                          : parse_sbatch(options, cluster.release());
    if (!submission) throw std::invalid_argument(submission.error().cause);
    return submission->request;
  }
  PartitionCandidate admit(std::string_view options) {
    return scheduler.admit(request(options)).value().candidates.front();
  }

  // "n1:0-1:2000 n2:0:1000:gpu:1(IDX:0)" for a job that runs, else its reason or slurmctld's refusal.
  std::string text(const Placement& placement) const {
    if (placement.state == PlacementState::rejected) return placement.rejection;
    if (placement.state == PlacementState::pending) return placement.reason_text;
    std::vector<std::string> nodes;
    for (const NodeShare& share : placement.allocation.nodes) {
      const ShareText shown = scheduler.describe(share);
      nodes.push_back(cluster.nodes[share.node].name + ":" + shown.cpu_ids);
      if (share.memory != 0) nodes.back() += ":" + std::to_string(share.memory);
      if (!shown.gres.empty()) nodes.back() += ":" + shown.gres;
    }
    return join(nodes, " ");
  }
  Placement placement(std::string_view options) {
    return placer.placements(placer.submit(request(options))).back();
  }
  std::string submit(std::string_view options) { return text(placement(options)); }
  std::vector<std::string> why(std::string_view options) {
    return explain_placement(placer, request(options), placement(options));
  }

  Cluster cluster;
  Scheduler scheduler;
  Placer placer{scheduler};
};

}  // namespace confc::test
