#include <vector>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightQOS, by the Priority of the job's own QOS as a share of the highest. A partition's QOS gives
// none.
class QosFactor : public PriorityFactor {
 public:
  QosFactor(const AccountRules& accounts, double weight, double highest) {
    for (const QosRules& qos : accounts.qos)
      points_.push_back(static_cast<double>(qos.priority) / highest * weight);
  }

  double of_job(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return job.charge->qos ? points_[job.charge->qos->id] : 0;
  }

 private:
  std::vector<double> points_;
};

std::unique_ptr<PriorityFactor> make_qos_factor(Scheduler& scheduler) {
  const Cluster& cluster = scheduler.cluster();
  const AccountRules& accounts = scheduler.policy().accounts;
  const double weight = priority_weight(cluster, "PriorityWeightQOS");
  if (weight == 0 || !accounts.is_known()) return nullptr;
  return std::make_unique<QosFactor>(
      accounts, weight,
      priority_scale(cluster.flags.priority.normalize_qos, accounts.qos, &QosRules::priority));
}

}  // namespace

extern const FactorKind qos_factor{.name = "QOS", .make = make_qos_factor};

}  // namespace confc::scheduling
