#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/admission/demand.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {
namespace {

// MinNodes, MaxNodes and the number of nodes in the partition. One that is DOWN does not object.
class PartitionNodesLimit : public Limit {
  std::optional<Breach> check_size(const PartitionRules& rules, const Size& size) const override {
    if (!rules.starts_jobs) return std::nullopt;
    const auto breach = [&](Count asked, const std::string& limit) {
      return Breach{
          PendingReason::partition_node_limit, "Node count specification invalid",
          fmt::format("asks for {}; `{}` has {}", counted(asked, "node"), rules.partition->name, limit)};
    };
    const Count nodes = std::ssize(rules.partition->nodes);
    if (size.min_nodes > nodes) return breach(size.min_nodes, std::to_string(nodes));
    if (size.min_nodes != 0 && size.min_nodes < rules.min_nodes)
      return breach(size.min_nodes, fmt::format("MinNodes={}", rules.min_nodes));
    if (const Count most = std::max(size.min_nodes, size.max_nodes); most > rules.max_nodes)
      return breach(most, fmt::format("MaxNodes={}", rules.max_nodes));
    return std::nullopt;
  }
};

}  // namespace

extern const LimitKind partition_nodes_limit{.precedence = 30, .make = make_limit<PartitionNodesLimit>};

}  // namespace confc::scheduling
