#include <fmt/format.h>

#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// RootOnly and DisableRootJobs. A job is root's only with --uid=root.
class RootOnlyLimit : public Limit {
  std::optional<Breach> check_size(const PartitionRules& rules, const Size& /*size*/) const override {
    if (rules.bars_owner) {
      return Breach{.reason = PendingReason::partition_config,
                    .message = "Invalid user id",
                    .detail = fmt::format("DisableRootJobs keeps root out of `{}`", rules.partition->name),
                    .refuses = true};
    }
    if (!rules.needs_root) return std::nullopt;
    return Breach{.reason = PendingReason::partition_config,
                  .message = "Access/permission denied",
                  .detail = fmt::format("only root may submit to `{}`", rules.partition->name),
                  .refuses = true};
  }
};

}  // namespace

extern const LimitKind root_only_limit{.precedence = 10, .make = make_limit<RootOnlyLimit>};

}  // namespace confc::scheduling
