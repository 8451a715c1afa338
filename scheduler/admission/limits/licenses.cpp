#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"
#include "scheduler/state/occupancy.h"

namespace confc::scheduling {
namespace {

// Licenses=, which the jobs of all partitions share.
class LicensesLimit : public Limit {
 public:
  explicit LicensesLimit(const Occupancy& occupancy) : occupancy_(occupancy) {}

  PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return occupancy_.has_free(job.demand->licenses) ? PendingReason::none : PendingReason::licenses;
  }

  std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& /*job*/) const override {
    return "running jobs hold the licenses that it needs";
  }

 private:
  const Occupancy& occupancy_;
};

std::unique_ptr<Limit> make_licenses_limit(const SiteRules& site, const Occupancy& occupancy) {
  return site.licenses.empty() ? nullptr : std::make_unique<LicensesLimit>(occupancy);
}

}  // namespace

extern const LimitKind licenses_limit{.precedence = 60, .delays_jobs = true, .make = make_licenses_limit};

}  // namespace confc::scheduling
