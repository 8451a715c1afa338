#include <algorithm>

#include "compiler/schema/value.h"
#include "scheduler/accounting/limit_text.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// The limits of associations and QOS that are checked before nodes are selected, at their place among the
// rest.
class AccountingPolicyLimit : public Limit {
 public:
  explicit AccountingPolicyLimit(const LimitContext& context)
      : policy_(context.policy), checks_(context.checks) {
    const auto has_run_minutes = [](const auto& holder) {
      return std::ranges::any_of(holder.limits,
                                 [](const LimitInForce& limit) { return limit.limit->eases_with_time; });
    };
    if (std::ranges::any_of(policy_.accounts.qos, has_run_minutes) ||
        std::ranges::any_of(policy_.accounts.associations, has_run_minutes)) {
      const auto minutes = parse_minutes(context.site.cluster.config->value("PriorityCalcPeriod"));
      period_ = limit_seconds(std::max<std::uint64_t>(minutes.value_or(5), 1));
    }
  }

  PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return checks_.before_selection(job) ? PendingReason::accounting_policy : PendingReason::none;
  }

  std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return describe_limit(policy_, *job.charge, checks_.before_selection(job)).sentence;
  }

  SimTime next_change() const override {
    if (period_ == never || policy_.now >= checks_.last_run_end()) return never;
    return (policy_.now / period_ + 1) * period_;
  }

 private:
  const ClusterPolicy& policy_;
  const LimitChecks& checks_;
  SimTime period_ = never;
};

std::unique_ptr<Limit> make_accounting_policy_limit(const LimitContext& context) {
  if (!context.policy.accounts.is_known() || !context.site.cluster.flags.enforce.limits) return nullptr;
  return std::make_unique<AccountingPolicyLimit>(context);
}

}  // namespace

extern const LimitKind accounting_policy_limit{
    .precedence = 53, .delays_jobs = true, .make = make_accounting_policy_limit};

}  // namespace confc::scheduling
