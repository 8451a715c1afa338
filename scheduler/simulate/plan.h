#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "scheduler/simulate/occupancy.h"

namespace confc::simulation {

// What a node must have free to be of any use to a job.
struct NodeNeed {
  std::size_t eligible_hash = 0;
  Room least;
  std::int64_t memory_per_cpu = 0;
  bool whole = false;

  auto operator<=>(const NodeNeed&) const = default;
};

// What planning knows of a job: counts, where selection knows every core.
struct Need {
  const Bits* eligible = nullptr;
  std::vector<NodeId> required;
  std::int64_t nodes = 1;
  std::int64_t cpus = 1;
  NodeNeed per_node;
};

// Empty when the job would not fit even if no other ran.
std::optional<Need> need_of(Scheduler& scheduler, const Occupancy& occupancy, const Candidacy& job,
                            const Resources& resources);

// The future of one island during one backfill pass: running jobs end at their time limits, and waiting
// jobs reserve whole nodes, as in Slurm.
class ReservationPlan {
 public:
  ReservationPlan(Scheduler& scheduler, const Occupancy& occupancy, const BackfillSettings& settings);

  void begin(const Island& island, Seconds now);
  // Reserves nodes from the earliest time after now at which the job fits, if that is soon enough to matter.
  void reserve(const Candidacy& job, const Need& need, Seconds duration);
  void job_started(const RunningJob& running);

  // Whether the open nodes that are not reserved before `end` could add up to the job.
  bool leaves_room(const Candidacy& job, Seconds end) const;
  Bits free_until(Seconds end) const;
  std::uint64_t version() const { return version_; }  // changes with the answers of these two
  std::uint64_t work() const { return work_; }        // in node visits, over all passes

 private:
  // From `time` on, running jobs leave this much of the node.
  struct Step {
    Seconds time = 0;
    Room room;
    NodeId node = 0;
  };
  struct Period {
    Seconds begin = 0;
    Seconds end = 0;
  };
  // Each stamp tells whether the fields after it belong to this pass or search.
  struct PlanNode {
    std::uint64_t pass = 0;
    std::vector<Period> reserved;  // ascending
    Room taken;                    // by the jobs that this pass started after it began its timeline
    Seconds taken_until = 0;
    std::uint64_t stepped_in = 0;
    std::size_t last_step = 0;
    std::uint64_t search = 0;
    std::size_t step = 0;
    std::int64_t offered_cpus = 0;
    Seconds offer_ends = 0;
  };
  // Open nodes that are first reserved at one time.
  struct Level {
    std::vector<NodeId> nodes;
    std::int64_t cpus = 0;
  };
  // The steps that leave enough for one NodeNeed. Jobs that are alike need not look at the others again.
  struct Sieve {
    std::vector<std::size_t> steps;
    std::size_t sifted = 0;
  };
  struct Search {
    const Need* need = nullptr;
    Seconds duration = 0;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    std::vector<NodeId> seen;
    std::priority_queue<std::pair<Seconds, NodeId>, std::vector<std::pair<Seconds, NodeId>>, std::greater<>>
        expiries;
  };

  Seconds horizon() const;
  Seconds step_time(std::size_t step);
  void add_step(Seconds time, NodeId node, const Room& room);
  void begin_timeline();
  Seconds sifted_time(Sieve& sieve, std::size_t at, Seconds latest);
  PlanNode& in_this_pass(NodeId node);
  std::optional<Seconds> earliest_start(Seconds latest);
  void offer(NodeId node, Seconds time);
  void set_offer(PlanNode& node, std::int64_t cpus);
  bool offers_suffice() const;
  std::vector<NodeId> choose(const Candidacy& job);
  void book(NodeId node, Period period);

  Scheduler& scheduler_;
  const Occupancy& occupancy_;
  const BackfillSettings& settings_;
  const Island* island_ = nullptr;
  Seconds now_ = 0;
  std::uint64_t pass_ = 0;
  std::uint64_t searches_ = 0;
  std::uint64_t version_ = 0;
  std::uint64_t work_ = 0;
  std::vector<PlanNode> nodes_;
  bool has_timeline_ = false;
  std::vector<Step> steps_;  // built only as far as a search has looked
  decltype(Island::by_end)::const_iterator next_end_;
  std::map<Seconds, std::vector<NodeId>> reservation_ends_;
  std::vector<JobIndex> late_starters_;
  std::map<NodeNeed, Sieve> sieves_;
  std::map<Seconds, Level> levels_;
  std::int64_t reserved_open_nodes_ = 0;
  Search search_;
};

}  // namespace confc::simulation
