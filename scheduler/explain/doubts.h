#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/job/sbatch/sbatch.h"

namespace confc {

using Doubts = std::vector<std::string>;

struct PlacedAs {
  bool waits = false;
  bool lacks_its_time = false;  // it waits, or runs with less than its --time
  bool spans_nodes = false;
  std::size_t jobs_waiting = 0;  // when it came
  std::size_t jobs_known = 0;    // with it and all its tasks; 0 if it is rejected
};

// False when the flags of PlacedAs make no difference to the job's doubts.
bool fate_raises_doubts(const JobRequest& request);

// Finds what could make Slurm's answer for a job differ from ours: the job's own options that are not
// modelled, and those of the cluster's settings that bear on this job.
class DoubtFinder {
 public:
  explicit DoubtFinder(const Cluster& cluster);

  // Each is a sentence without a capital or a full stop. The list lives as long as the finder.
  const Doubts& of(const Submission& submission, PlacedAs placed = {});
  const Doubts& with(Doubts doubts, std::string_view more);

 private:
  void add_for_component(const Resources& asked, Doubts& doubts) const;

  const Cluster& cluster_;
  bool has_labels_ = false;
  bool keeps_labels_apart_ = false;  // also those of jobs that do not ask for it
  bool changes_features_ = false;
  bool skips_constraint_test_ = false;
  bool allows_unknown_licenses_ = false;
  bool stops_at_limits_ = false;
  std::uint64_t partition_depth_ = 0;  // 0 for any
  std::uint64_t most_jobs_ = 0;
  Doubts of_every_job_;
  std::vector<Doubts> by_partition_;
  std::vector<bool> miscounts_cpus_;  // by partition
  std::set<Doubts> known_;
};

// "the torus topology `t` in topology.yaml"; empty when placement follows it.
std::string unmodelled_topology(const Cluster& cluster, const Partition& partition);

}  // namespace confc
