#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightAssoc, by the Priority that the job's association has or inherits, as a share of the highest.
class AssociationFactor : public PriorityFactor {
 public:
  AssociationFactor(double weight, double highest) : weight_(weight), highest_(highest) {}

  double of_job(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    const AssociationRules* association = job.charge->association;
    return association ? static_cast<double>(association->priority) / highest_ * weight_ : 0;
  }

 private:
  double weight_;
  double highest_;
};

std::unique_ptr<PriorityFactor> make_association_factor(Scheduler& scheduler) {
  const Cluster& cluster = scheduler.cluster();
  const AccountRules& accounts = scheduler.policy().accounts;
  const double weight = priority_weight(cluster, "PriorityWeightAssoc");
  if (weight == 0 || !accounts.is_known()) return nullptr;
  return std::make_unique<AssociationFactor>(
      weight, priority_scale(cluster.flags.priority.normalize_association, accounts.associations,
                             &AssociationRules::priority));
}

}  // namespace

extern const FactorKind association_factor{.name = "association", .make = make_association_factor};

}  // namespace confc::scheduling
