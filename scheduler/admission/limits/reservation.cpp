#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// A job starts only while its reservation is in force, unless that is FLEX.
class ReservationLimit : public Limit {
 public:
  explicit ReservationLimit(const ClusterPolicy& policy) : policy_(policy) {}

  PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    return policy_.reservations.opens_at(job, policy_.now) == policy_.now ? PendingReason::none
                                                                          : PendingReason::reservation;
  }

  std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& job) const override {
    const SimTime opens = policy_.reservations.opens_at(job, policy_.now);
    if (opens == never)
      return fmt::format("reservation `{}` is over, or has no nodes", job.reservation->name());
    return fmt::format("reservation `{}` begins in {}", job.reservation->name(),
                       format_minutes(static_cast<std::uint64_t>(divide_up(opens - policy_.now, 60))));
  }

 private:
  const ClusterPolicy& policy_;
};

std::unique_ptr<Limit> make_reservation_limit(const LimitContext& context) {
  return context.policy.reservations.all().empty() ? nullptr
                                                   : std::make_unique<ReservationLimit>(context.policy);
}

}  // namespace

extern const LimitKind reservation_limit{
    .precedence = 51, .delays_jobs = true, .make = make_reservation_limit};

}  // namespace confc::scheduling
