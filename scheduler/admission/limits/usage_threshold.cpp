#include <algorithm>

#include <fmt/format.h>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// A QOS's UsageThreshold, under its flag EnforceUsageThreshold: the fair share below which jobs wait.
class UsageThresholdLimit : public Limit {
 public:
  explicit UsageThresholdLimit(const ClusterPolicy& policy)
      : policy_(policy),
        weight_(static_cast<double>(policy.site.cluster.config->number("PriorityWeightFairshare"))) {}

  PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    const JobCharge& charge = *job.charge;
    if (!charge.has(accounting::QosFlag::enforce_usage_threshold) || !charge.association)
      return PendingReason::none;
    return points(charge) < threshold(charge) ? PendingReason::usage_threshold : PendingReason::none;
  }

  std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return fmt::format("QOS {} has UsageThreshold={}, and the job's fair share comes to {:.4g}",
                       job.charge->qos->name(), threshold(*job.charge), points(*job.charge));
  }

 private:
  // Slurm compares the job's weighted points, where it has any, and not its factor.
  double points(const JobCharge& charge) const { return policy_.fair_share(charge) * std::max(weight_, 1.0); }
  static double threshold(const JobCharge& charge) {
    return charge.qos->source->values.factor(accounting::Attribute::usage_threshold).value_or(0);
  }

  const ClusterPolicy& policy_;
  double weight_;
};

std::unique_ptr<Limit> make_usage_threshold_limit(const LimitContext& context) {
  const bool is_used = std::ranges::any_of(context.policy.accounts.qos, [](const QosRules& qos) {
    return qos.has(accounting::QosFlag::enforce_usage_threshold);
  });
  if (!is_used || context.site.cluster.plugins.priority != PriorityPlugin::multifactor) return nullptr;
  return std::make_unique<UsageThresholdLimit>(context.policy);
}

}  // namespace

extern const LimitKind usage_threshold_limit{
    .precedence = 52, .delays_jobs = true, .make = make_usage_threshold_limit};

}  // namespace confc::scheduling
