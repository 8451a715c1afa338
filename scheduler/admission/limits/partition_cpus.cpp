#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// No more CPUs than the partition has, or than its MaxCPUsPerNode leaves. One that is DOWN does not object.
class PartitionCpusLimit : public Limit {
  std::optional<Breach> check_size(const PartitionRules& rules, const Size& size) const override {
    const Partition& partition = *rules.partition;
    const Count all = bounded(partition.total_cpus);
    const Count cpus = std::min(all, times(rules.max_cpus_per_node, std::ssize(partition.nodes)));
    if (!rules.starts_jobs || size.min_cpus <= cpus) return std::nullopt;
    return Breach{PendingReason::partition_config, "More processors requested than permitted",
                  fmt::format("needs {}; `{}` {} {}", counted(size.min_cpus, "CPU"), partition.name,
                              cpus < all ? "has MaxCPUsPerNode, which allows" : "has", cpus)};
  }
};

}  // namespace

extern const LimitKind partition_cpus_limit{.precedence = 20, .make = make_limit<PartitionCpusLimit>};

}  // namespace confc::scheduling
