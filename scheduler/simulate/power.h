#pragma once

#include <cstdint>
#include <queue>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/simulate/occupancy.h"
#include "scheduler/simulate/outcome.h"

namespace confc::simulation {

// Lets a burst of `per_minute` through at once, and then that many a minute. 0 means no limit.
class RateLimit {
 public:
  explicit RateLimit(std::uint64_t per_minute) : per_minute_(static_cast<std::int64_t>(per_minute)) {}

  Seconds next_turn(Seconds now) const;
  void take(Seconds time);

 private:
  std::int64_t per_minute_;
  std::int64_t booked_ = 0;  // up to when turns are taken, in seconds times `per_minute_`
};

// Power saving: nodes boot when a job needs them, and go down after they have been idle.
class PowerSaving {
 public:
  PowerSaving(Scheduler& scheduler, Occupancy& occupancy, Seconds boot_time);

  // Wakes the nodes of a job that has just been given them, and returns when all are up.
  Seconds wake(const Allocation& allocation, Seconds now);
  // Call it once a job has left the node.
  void left(NodeId node, Seconds now);

  Seconds next_change() const;
  // Returns whether a node became usable again.
  bool advance(Seconds now);
  // Call it after scheduling, so that a job has the first claim on an idle node.
  void suspend_idle_nodes();

  std::string_view mark(NodeId node) const;  // sinfo's: ~ off, # booting, % going down
  bool is_dynamic(NodeId node) const { return nodes_[node].dynamic; }
  bool boots_too_slowly() const { return boots_too_slowly_; }  // for a ResumeTimeout
  // Nodes that are still on count until `end`.
  std::vector<Uptime> take_uptimes(Seconds end);

 private:
  enum class Phase : std::uint8_t { on, going_down, off, asked, booting };
  struct PowerNode {
    Phase phase = Phase::on;
    bool dynamic = false;
    bool has_timer = false;
    bool usable = true;  // as configured
    Seconds suspend_time = never;
    Seconds suspend_timeout = 0;
    Seconds resume_timeout = 0;
    Seconds idle_since = 0;
    Seconds woken = 0;
    Seconds ready = 0;
  };
  // SuspendExcNodes=LIST:COUNT keeps that many idle nodes of the list up.
  struct Spare {
    Bits nodes;
    std::uint64_t count = 0;
  };
  using Timer = std::pair<Seconds, NodeId>;
  using Timers = std::priority_queue<Timer, std::vector<Timer>, std::greater<>>;

  void read_times();
  void read_exclusions();
  void watch_idle(NodeId node);
  void idle_timer_rang(NodeId node, Seconds now);
  bool change_phase(NodeId node, Seconds now);
  bool is_spare(NodeId node) const;

  Scheduler& scheduler_;
  Occupancy& occupancy_;
  Seconds boot_time_;
  RateLimit resume_rate_;
  RateLimit suspend_rate_;
  Seconds now_ = 0;
  bool boots_too_slowly_ = false;
  std::vector<PowerNode> nodes_;
  std::vector<Spare> spares_;
  std::vector<NodeId> spared_;
  Timers idle_timers_;
  Timers phase_timers_;
  Bits due_;  // idle for long enough, and waiting for SuspendRate
  bool has_due_ = false;
  std::vector<Uptime> uptimes_;
};

}  // namespace confc::simulation
