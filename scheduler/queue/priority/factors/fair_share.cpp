#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightFairshare, by the factor that sshare shows for the job's association.
class FairShareFactor : public PriorityFactor {
 public:
  FairShareFactor(const ClusterPolicy& policy, double weight) : policy_(policy), weight_(weight) {}

  double of_owner(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return weight_ * policy_.fair_share(*job.charge);
  }

 private:
  const ClusterPolicy& policy_;
  double weight_;
};

std::unique_ptr<PriorityFactor> make_fair_share_factor(Scheduler& scheduler) {
  const double weight = priority_weight(scheduler.cluster(), "PriorityWeightFairshare");
  if (weight == 0 || !scheduler.policy().accounts.is_known()) return nullptr;
  return std::make_unique<FairShareFactor>(scheduler.policy(), weight);
}

}  // namespace

extern const FactorKind fair_share_factor{
    .name = "fair share", .ranks_owners = true, .make = make_fair_share_factor};

}  // namespace confc::scheduling
