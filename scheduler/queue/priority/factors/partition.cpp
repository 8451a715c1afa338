#include <algorithm>
#include <vector>

#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightPartition, by the partition's PriorityJobFactor as a share of the highest.
class PartitionFactor : public PriorityFactor {
 public:
  PartitionFactor(const Cluster& cluster, double weight) {
    double highest = 1;
    if (cluster.flags.priority.normalize_partition) {
      for (const Partition& partition : cluster.partitions)
        highest = std::max<double>(highest, partition.priority_job_factor);
    }
    for (const Partition& partition : cluster.partitions)
      points_.push_back(weight * partition.priority_job_factor / highest);
  }

  double of_job(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return points_[job.partition];
  }

 private:
  std::vector<double> points_;
};

std::unique_ptr<PriorityFactor> make_partition_factor(const Cluster& cluster) {
  const double weight = priority_weight(cluster, "PriorityWeightPartition");
  return weight == 0 ? nullptr : std::make_unique<PartitionFactor>(cluster, weight);
}

}  // namespace

extern const FactorKind partition_factor{.make = make_partition_factor};

}  // namespace confc::scheduling
