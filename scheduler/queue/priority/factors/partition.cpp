#include <vector>

#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightPartition, by the partition's PriorityJobFactor as a share of the highest.
class PartitionFactor : public PriorityFactor {
 public:
  PartitionFactor(const Cluster& cluster, double weight) {
    const double highest = priority_scale(cluster.flags.priority.normalize_partition, cluster.partitions,
                                          &Partition::priority_job_factor);
    for (const Partition& partition : cluster.partitions)
      points_.push_back(partition.priority_job_factor / highest * weight);
  }

  double of_job(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return points_[job.partition];
  }

 private:
  std::vector<double> points_;
};

std::unique_ptr<PriorityFactor> make_partition_factor(Scheduler& scheduler) {
  const Cluster& cluster = scheduler.cluster();
  const double weight = priority_weight(cluster, "PriorityWeightPartition");
  return weight == 0 ? nullptr : std::make_unique<PartitionFactor>(cluster, weight);
}

}  // namespace

extern const FactorKind partition_factor{.name = "partition", .make = make_partition_factor};

}  // namespace confc::scheduling
