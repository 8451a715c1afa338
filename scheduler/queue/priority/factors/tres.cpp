#include <utility>
#include <vector>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightTRES, by how much the job asks for of what its partition has.
class TresFactor : public PriorityFactor {
 public:
  TresFactor(Scheduler& scheduler, TresWeights weights)
      : tres_(scheduler.policy().tres), weights_(std::move(weights)) {
    const bool normalizes = scheduler.cluster().flags.priority.normalize_tres;
    for (std::uint32_t partition = 0; partition < scheduler.cluster().partitions.size(); ++partition) {
      capacities_.push_back(normalizes ? tres_.capacity(scheduler.partition_nodes(partition), partition)
                                       : TresCounts(tres_.size(), 1));
    }
  }

  double of_job(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    if (!job.first_demand) return 0;
    tres_.count_submission(*job.first_demand, asked_);
    const TresCounts& capacity = capacities_[job.partition];
    double points = 0;
    for (std::size_t tres = 0; tres < weights_.size(); ++tres) {
      if (capacity[tres] > 0)
        points += static_cast<double>(asked_[tres]) / static_cast<double>(capacity[tres]) * weights_[tres];
    }
    return points;
  }

 private:
  const TresCatalog& tres_;
  mutable TresCounts asked_;  // kept only for its memory
  TresWeights weights_;
  std::vector<TresCounts> capacities_;  // by partition
};

std::unique_ptr<PriorityFactor> make_tres_factor(Scheduler& scheduler) {
  const Cluster& cluster = scheduler.cluster();
  TresWeights weights = scheduler.policy().tres.weights_of(cluster.config->value("PriorityWeightTRES"));
  if (weights.empty() || cluster.plugins.priority != PriorityPlugin::multifactor) return nullptr;
  return std::make_unique<TresFactor>(scheduler, std::move(weights));
}

}  // namespace

extern const FactorKind tres_factor{.name = "TRES", .make = make_tres_factor};

}  // namespace confc::scheduling
