#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "scheduler/queue/power.h"
#include "scheduler/workload/workload.h"

namespace confc::scheduling {

// Takes nodes out of service and back, at given times.
class OutageCalendar {
 public:
  // Nodes that the cluster lacks are left out.
  void plan(const Cluster& cluster, std::span<const NodeOutage> outages);

  SimTime next_change() const { return next_ < changes_.size() ? changes_[next_].time : never; }
  // Returns the nodes that have just gone down, and so lose their jobs.
  std::vector<NodeId> advance(SimTime now, PowerManager& power);
  std::string_view state_of(NodeId node) const;  // "down", "drain" or nothing

 private:
  struct ServiceChange {
    SimTime time = 0;
    NodeId node = 0;
    int step = 1;  // -1 at the end
    bool is_down = false;
  };
  struct OpenOutages {
    int all = 0;
    int down = 0;
  };

  std::vector<ServiceChange> changes_;
  std::size_t next_ = 0;
  std::vector<OpenOutages> open_;  // by node
};

}  // namespace confc::scheduling
