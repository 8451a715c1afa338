#include "scheduler/accounting/limit_text.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// The limits of associations and QOS that are checked before nodes are selected, at their place among the
// rest.
class AccountingPolicyLimit : public Limit {
 public:
  explicit AccountingPolicyLimit(const LimitContext& context)
      : policy_(context.policy), checks_(context.checks) {}

  PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return checks_.before_selection(job) ? PendingReason::accounting_policy : PendingReason::none;
  }

  std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return describe_limit(policy_, *job.charge, checks_.before_selection(job)).sentence;
  }

 private:
  const ClusterPolicy& policy_;
  const LimitChecks& checks_;
};

std::unique_ptr<Limit> make_accounting_policy_limit(const LimitContext& context) {
  if (!context.policy.accounts.is_known() || !context.site.cluster.flags.enforce.limits) return nullptr;
  return std::make_unique<AccountingPolicyLimit>(context);
}

}  // namespace

extern const LimitKind accounting_policy_limit{
    .precedence = 53, .delays_jobs = true, .make = make_accounting_policy_limit};

}  // namespace confc::scheduling
