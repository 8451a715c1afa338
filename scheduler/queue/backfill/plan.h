#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "scheduler/queue/running_jobs.h"

namespace confc::scheduling {

// What a node must have free to be of any use to a job.
struct NodeNeed {
  std::size_t eligible_hash = 0;
  NodeAmounts least;
  std::int64_t memory_per_cpu = 0;
  bool whole = false;

  auto operator<=>(const NodeNeed&) const = default;
};

// Planning counts CPUs, memory and GPUs, and does not ask which cores or devices they are.
struct Need {
  const Bits* eligible = nullptr;
  std::vector<NodeId> required;
  std::int64_t nodes = 1;
  std::int64_t cpus = 1;
  NodeNeed per_node;
};

// Empty when the job would not fit even if no other ran.
std::optional<Need> need_of(Scheduler& scheduler, const RunningJobs& running_jobs,
                            const PartitionCandidate& job);

// The future of one island during one backfill pass: running jobs end at their time limits, and waiting
// jobs reserve whole nodes, as in Slurm.
class ReservationPlan {
 public:
  ReservationPlan(Scheduler& scheduler, const RunningJobs& running_jobs, const BackfillSettings& settings);

  void begin(const Island& island, SimTime now);
  // Reserves nodes from the earliest time after now at which the job fits, if that is soon enough to matter.
  void reserve(const PartitionCandidate& job, const Need& need, SimTime duration);
  void job_started(const RunningJob& running);

  // Whether the open nodes that are not reserved before `end` could add up to the job.
  bool leaves_room(const PartitionCandidate& job, SimTime end) const;
  Bits free_until(SimTime end) const;
  std::uint64_t version() const { return version_; }  // changes with the answers of these two
  std::uint64_t work() const { return work_; }        // in node visits, over all passes

 private:
  // From `time` on, running jobs leave this much of the node.
  struct TimelineStep {
    SimTime time = 0;
    NodeAmounts room;
    NodeId node = 0;
  };
  struct Period {
    SimTime begin = 0;
    SimTime end = 0;
  };
  // `pass`, `stepped_in` and `search` say when the fields after them were set, which spares clearing every
  // node.
  struct PlanNode {
    std::uint64_t pass = 0;
    std::vector<Period> reserved;  // ascending
    NodeAmounts taken;             // by the jobs that this pass started after it began its timeline
    SimTime taken_until = 0;
    std::uint64_t stepped_in = 0;
    std::size_t last_step = 0;
    std::uint64_t search = 0;
    std::size_t step = 0;
    std::int64_t offered_cpus = 0;
    SimTime offer_ends = 0;
  };
  // Open nodes that are first reserved at one time.
  struct ReservedNodes {
    std::vector<NodeId> nodes;
    std::int64_t cpus = 0;
  };
  // The steps that leave enough for one NodeNeed. Jobs that are alike need not look at the others again.
  struct UsefulSteps {
    std::vector<std::size_t> steps;
    std::size_t sifted = 0;
  };
  struct StartSearch {
    const Need* need = nullptr;
    SimTime duration = 0;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    std::vector<NodeId> seen;
    std::priority_queue<std::pair<SimTime, NodeId>, std::vector<std::pair<SimTime, NodeId>>, std::greater<>>
        expiries;
  };

  SimTime horizon() const;
  SimTime step_time(std::size_t step);
  void add_step(SimTime time, NodeId node, const NodeAmounts& room);
  void begin_timeline();
  SimTime sifted_time(UsefulSteps& useful, std::size_t at, SimTime latest);
  PlanNode& in_this_pass(NodeId node);
  std::optional<SimTime> earliest_start(SimTime latest);
  void offer(NodeId node, SimTime time);
  void set_offer(PlanNode& node, std::int64_t cpus);
  bool offers_suffice() const;
  std::vector<NodeId> choose(const PartitionCandidate& job);
  void book(NodeId node, Period period);

  Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  const BackfillSettings& settings_;
  const Island* island_ = nullptr;
  SimTime now_ = 0;
  std::uint64_t pass_ = 0;
  std::uint64_t searches_ = 0;
  std::uint64_t version_ = 0;
  std::uint64_t work_ = 0;
  std::vector<PlanNode> nodes_;
  bool has_timeline_ = false;
  std::vector<TimelineStep> steps_;  // built only as far as a search has looked
  decltype(Island::by_end)::const_iterator next_end_;
  std::map<SimTime, std::vector<NodeId>> reservation_ends_;
  std::vector<JobIndex> late_starters_;
  std::map<NodeNeed, UsefulSteps> useful_steps_;
  std::map<SimTime, ReservedNodes> levels_;
  std::int64_t reserved_open_nodes_ = 0;
  StartSearch search_;
};

}  // namespace confc::scheduling
