#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/queue/outcome.h"
#include "scheduler/queue/running_jobs.h"

namespace confc::scheduling {

// Lets a burst of `per_minute` through at once, and then that many a minute. 0 means no limit.
class RateLimit {
 public:
  explicit RateLimit(std::uint64_t per_minute) : per_minute_(static_cast<std::int64_t>(per_minute)) {}

  SimTime next_turn(SimTime now) const;
  void take(SimTime time);

 private:
  std::int64_t per_minute_;
  std::int64_t booked_ = 0;  // up to when turns are taken, in seconds times `per_minute_`
};

// Power saving: nodes boot when a job needs them, and go down after they have been idle.
class PowerManager {
 public:
  PowerManager(Scheduler& scheduler, RunningJobs& running_jobs, std::optional<SimTime> boot_time);

  // Puts a node in another state than the configured one, at time 0. A boot begins afresh.
  void set_node(NodeId node, bool usable, NodePower power);

  void set_out_of_service(NodeId node, bool is_out);

  // Wakes the nodes of a job that has just been given them, and returns when all are up.
  SimTime wake(const Allocation& allocation, SimTime now);
  // Call it once a job has left its nodes.
  void release(const Allocation& allocation, SimTime now);

  SimTime next_change() const;
  // Returns whether a node became usable again.
  bool advance(SimTime now);
  // Call it after scheduling, so that a job has the first claim on an idle node.
  void suspend_idle_nodes();

  std::string_view mark(NodeId node) const;  // sinfo's: ~ off, # booting, % going down
  bool is_dynamic(NodeId node) const { return nodes_[node].dynamic; }
  bool boots_too_slowly() const { return boots_too_slowly_; }  // for a ResumeTimeout
  // Nodes that are still on count until `end`.
  std::vector<Uptime> take_uptimes(SimTime end);

 private:
  enum class Phase : std::uint8_t { on, going_down, off, asked, booting };
  struct PowerNode {
    Phase phase = Phase::on;
    bool dynamic = false;
    bool has_timer = false;
    bool usable = true;  // apart from power saving and outages
    bool is_out = false;
    SimTime suspend_time = never;
    SimTime suspend_timeout = 0;
    SimTime resume_timeout = 0;
    SimTime idle_since = 0;
    SimTime woken = 0;
    SimTime ready = 0;
  };
  // SuspendExcNodes=LIST:COUNT keeps that many idle nodes of the list up.
  struct SpareNodes {
    Bits nodes;
    std::uint64_t count = 0;
  };
  using NodeTimer = std::pair<SimTime, NodeId>;
  using NodeTimers = std::priority_queue<NodeTimer, std::vector<NodeTimer>, std::greater<>>;

  void read_times();
  void read_exclusions();
  void left(NodeId node, SimTime now);
  void watch_idle(NodeId node);
  void idle_timer_rang(NodeId node, SimTime now);
  bool change_phase(NodeId node, SimTime now);
  bool is_spare(NodeId node) const;

  Scheduler& scheduler_;
  RunningJobs& running_jobs_;
  std::optional<SimTime> boot_time_;
  RateLimit resume_rate_;
  RateLimit suspend_rate_;
  SimTime now_ = 0;
  bool has_dynamic_nodes_ = false;
  bool boots_too_slowly_ = false;
  std::vector<PowerNode> nodes_;
  std::vector<SpareNodes> spares_;
  std::vector<NodeId> spared_;
  NodeTimers idle_timers_;
  NodeTimers phase_timers_;
  Bits due_;  // idle for long enough, and waiting for SuspendRate
  bool has_due_ = false;
  std::vector<Uptime> uptimes_;
};

}  // namespace confc::scheduling
