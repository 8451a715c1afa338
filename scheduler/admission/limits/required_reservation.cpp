#include <fmt/format.h>

#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// ReqResv=YES.
class RequiredReservationLimit : public Limit {
  std::optional<Breach> check_size(const PartitionRules& rules, const Size& /*size*/) const override {
    if (!rules.needs_reservation) return std::nullopt;
    return Breach{.reason = PendingReason::partition_config,
                  .message = "Access/permission denied",
                  .detail = fmt::format("`{}` has ReqResv=YES, so the job must name a --reservation",
                                        rules.partition->name),
                  .refuses = true};
  }
};

}  // namespace

extern const LimitKind required_reservation_limit{.precedence = 5,
                                                  .make = make_limit<RequiredReservationLimit>};

}  // namespace confc::scheduling
