#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// A partition's MaxTime, against --time-min or else --time. A job without --time takes the partition's.
class MaxTimeLimit : public Limit {
  std::optional<Breach> check_time(const PartitionRules& rules, std::uint64_t minutes) const override {
    const Partition& partition = *rules.partition;
    if (minutes <= partition.max_time) return std::nullopt;
    return Breach{PendingReason::partition_time_limit,
                  "Requested time limit is invalid (missing or exceeds some limit)",
                  fmt::format("has a time limit of {}; `{}` has MaxTime={}", format_minutes(minutes),
                              partition.name, format_minutes(partition.max_time))};
  }
};

}  // namespace

extern const LimitKind max_time_limit{.precedence = 40, .make = make_limit<MaxTimeLimit>};

}  // namespace confc::scheduling
