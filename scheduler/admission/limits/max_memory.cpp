#include <fmt/format.h>

#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// MaxMemPerNode. MaxMemPerCPU stops no job: Slurm gives it more CPUs instead.
class MaxMemoryLimit : public Limit {
  std::optional<Breach> check_submission(const JobRequest& /*request*/, const Demand& demand) const override {
    if (!demand.exceeds_max_memory) return std::nullopt;
    return Breach{PendingReason::memory_limit, "Memory required by task is not available",
                  fmt::format("needs more memory on a node than MaxMemPerNode={} allows in `{}`",
                              demand.rules->max_memory.megabytes, demand.rules->partition->name)};
  }
};

}  // namespace

extern const LimitKind max_memory_limit{.precedence = 50, .make = make_limit<MaxMemoryLimit>};

}  // namespace confc::scheduling
