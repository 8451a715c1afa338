#include "scheduler/queue/outages.h"

#include <algorithm>

namespace confc::scheduling {

void OutageCalendar::plan(const Cluster& cluster, std::span<const NodeOutage> outages) {
  for (const NodeOutage& outage : outages) {
    const auto node = cluster.find_node(outage.node);
    if (!node || outage.end <= outage.begin) continue;
    changes_.push_back({outage.begin, *node, +1, outage.ends_jobs});
    if (outage.end != never) changes_.push_back({outage.end, *node, -1, outage.ends_jobs});
  }
  std::ranges::stable_sort(changes_, {}, &ServiceChange::time);
  if (!changes_.empty()) open_.resize(cluster.nodes.size());
}

std::vector<NodeId> OutageCalendar::advance(SimTime now, PowerManager& power) {
  std::vector<NodeId> failed;
  for (; next_change() <= now; ++next_) {
    const ServiceChange& change = changes_[next_];
    OpenOutages& open = open_[change.node];
    open.all += change.step;
    open.down += change.is_down ? change.step : 0;
    power.set_out_of_service(change.node, open.all > 0);
    if (change.is_down && change.step > 0) failed.push_back(change.node);
  }
  return failed;
}

std::string_view OutageCalendar::state_of(NodeId node) const {
  if (open_.empty() || open_[node].all == 0) return "";
  return open_[node].down > 0 ? "down" : "drain";
}

}  // namespace confc::scheduling
