#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "scheduler/queue/running_jobs.h"
#include "scheduler/reservations/calendar.h"

namespace confc::scheduling {

// From `time` on, these nodes may have more to give than before: they are open now, or a job's time limit or
// a reservation ends.
struct Opening {
  SimTime time = 0;
  NodeSpan nodes;
  // What a search last found. It can only get less during a pass, so later searches may rely on it.
  SimTime longest = never;  // before the next reservation
  NodeAmounts most{never, never, never};
  bool has_idle = true;
};

// Neighbours with one future. It is kept at its first node.
struct NodeLot {
  std::uint32_t pass = 0;  // no lot begins here unless this is the present one
  NodeId end = 0;
  std::uint32_t last_period = 0;
  std::uint32_t search = 0;  // in which the next two were set
  std::int64_t offered_cpus = 0;
  SimTime offer_ends = 0;
  SimTime reserved_from = never;  // for a waiting job
};

// Nodes that an advance reservation keeps from other jobs.
struct ClosedWindow {
  const Bits* nodes = nullptr;
  TimeWindow window;
};

// The future of an island's nodes during one backfill pass. Its openings lie in blocks of time, which are
// read only as far as a search looks. Block 0 has the nodes that are open now.
class NodeTimeline {
 public:
  static constexpr std::uint32_t no_block = ~0U;

  NodeTimeline(const Scheduler& scheduler, const RunningJobs& running_jobs)
      : scheduler_(scheduler), running_jobs_(running_jobs) {}

  void begin(const Island& island, TimeWindow window, std::vector<ClosedWindow> closed);

  // By time. One that is added later comes after the others of its time.
  std::vector<Opening>& openings(std::uint32_t block) { return blocks_[block]; }
  // The next that has openings, unless it has none before `until`.
  std::uint32_t block_after(std::uint32_t block, SimTime until);
  void add_opening(SimTime time, NodeSpan nodes);
  void add_release(SimTime time, NodeSpan nodes);  // of a job that has just started

  NodeLot& lot(NodeId first) { return lots_[first - first_node_]; }
  // Makes a lot begin at `at`, if that lies within the lot of `first`.
  void split(NodeId first, NodeId at) {
    if (at != first && at < lot(first).end) split_within(first, at);
  }
  // The same for a node that is in some lot.
  void split_at(NodeId at);
  // When the lot's next reservation after that time begins; no later than it while one is in force.
  SimTime free_until(const NodeLot& lot, SimTime time) const {
    SimTime until = never;
    for (std::uint32_t at = lot.last_period; at != 0 && periods_[at].window.end > time;
         at = periods_[at].earlier)
      until = periods_[at].window.begin;
    return until;
  }
  void reserve(NodeLot& lot, TimeWindow window);

 private:
  struct ReservedPeriod {
    TimeWindow window;
    std::uint32_t earlier = 0;
  };

  std::uint32_t block_of(SimTime time) const;
  void read_next_block();
  void open(SimTime time, NodeSpan nodes, std::vector<Opening>& openings);
  void close_windows(SimTime time, NodeSpan nodes);
  void split_within(NodeId first, NodeId at);

  const Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  const Island* island_ = nullptr;
  NodeId first_node_ = 0;
  TimeWindow window_;
  std::uint32_t pass_ = 0;
  std::vector<ClosedWindow> closed_;
  std::vector<NodeLot> lots_;
  std::vector<ReservedPeriod> periods_;  // the first stands for none
  std::vector<std::vector<Opening>> blocks_;
  Bits filled_;  // the blocks that have openings
  SimTime read_until_ = 0;
  SimTime next_release_ = 0;       // the first that has not been read
  std::vector<Opening> released_;  // these two are kept only for their memory
  std::vector<Opening> merged_;
};

}  // namespace confc::scheduling
