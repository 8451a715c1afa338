#include <algorithm>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "scheduler/admission/demand.h"
#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightJobSize, by the job's share of the cluster's nodes and CPUs.
class JobSizeFactor : public PriorityFactor {
 public:
  JobSizeFactor(const Cluster& cluster, double weight)
      : weight_(weight),
        nodes_(static_cast<double>(cluster.nodes.size())),
        favors_small_(parse_boolean(cluster.config->value("PriorityFavorSmall")).value_or(false)),
        divides_by_time_(cluster.flags.priority.small_relative_to_time) {
    for (const NodeGroup& group : cluster.groups)
      cpus_ += static_cast<double>(group.nodes.size()) * group.cpus;
  }

  double of_job(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    const double nodes =
        static_cast<double>(job.first_demand ? job.first_demand->min_nodes : 1) / std::max(nodes_, 1.0);
    const double cpus = static_cast<double>(job.ranked_cpus) / std::max(cpus_, 1.0);
    const double minutes = std::max(static_cast<double>(job.time_limit), 1.0);
    const double size =
        std::min(divides_by_time_ ? std::max(nodes, cpus) / minutes : (nodes + cpus) / 2, 1.0);
    return weight_ * (favors_small_ ? 1 - size : size);
  }

 private:
  double weight_;
  double nodes_;
  double cpus_ = 0;
  bool favors_small_;
  bool divides_by_time_;
};

std::unique_ptr<PriorityFactor> make_job_size_factor(Scheduler& scheduler) {
  const Cluster& cluster = scheduler.cluster();
  const double weight = priority_weight(cluster, "PriorityWeightJobSize");
  return weight == 0 ? nullptr : std::make_unique<JobSizeFactor>(cluster, weight);
}

}  // namespace

extern const FactorKind job_size_factor{.name = "job size", .make = make_job_size_factor};

}  // namespace confc::scheduling
