#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/admission/limit.h"
#include "scheduler/state/occupancy.h"

namespace confc::scheduling {
namespace {

// Licenses=, which the jobs of all partitions share.
class LicensesLimit : public Limit {
 public:
  explicit LicensesLimit(const LimitContext& context)
      : occupancy_(context.occupancy), policy_(context.policy) {}

  PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    for (const LicenseShare& share : job.demand->licenses) {
      const Count reserved = policy_.reservations.licenses_kept_from(job, share.license, policy_.now);
      if (occupancy_.free_licenses[share.license] - reserved < bounded(share.count))
        return PendingReason::licenses;
    }
    return PendingReason::none;
  }

  std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return occupancy_.has_free(job.demand->licenses) ? "a reservation holds the licenses that it needs"
                                                     : "running jobs hold the licenses that it needs";
  }

 private:
  const Occupancy& occupancy_;
  const ClusterPolicy& policy_;
};

std::unique_ptr<Limit> make_licenses_limit(const LimitContext& context) {
  return context.site.licenses.empty() ? nullptr : std::make_unique<LicensesLimit>(context);
}

}  // namespace

extern const LimitKind licenses_limit{.precedence = 60, .delays_jobs = true, .make = make_licenses_limit};

}  // namespace confc::scheduling
