#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "scheduler/queue/running_jobs.h"
#include "scheduler/reservations/calendar.h"

namespace confc::scheduling {

// Neighbours that have room from `time` until their next reservation: they are open now, or a job's time
// limit or a reservation ends. Idle nodes have one opening between two reservations. A node that jobs share
// has a further one, with more room, for the end of each.
struct Opening {
  SimTime time = 0;
  SimTime until = never;
  NodeSpan nodes;
  NodeAmounts room;        // of each
  std::uint32_t next = 0;  // opening of a shared node; 0 for none
  bool is_idle = true;
  bool is_shared = false;
  bool is_further = false;  // for the end of a job on a shared node that had an opening already
  bool is_first = false;    // no waiting job has reserved the nodes for an earlier time
  bool was_open = false;    // when the pass began
};

// What a search needs in order to pass over an opening.
struct OpeningPlace {
  static constexpr std::int32_t endless = std::numeric_limits<std::int32_t>::max();
  static std::int32_t seconds(SimTime length) {
    return static_cast<std::int32_t>(std::clamp<SimTime>(length, 0, endless));
  }

  std::int32_t after = 0;   // the beginning of the pass
  std::int32_t length = 0;  // at most
  std::uint32_t opening = 0;
};

// The first nodes of an opening, or all.
struct OfferedNodes {
  NodeSpan nodes;
  std::int32_t cpus = 0;  // of each
  std::uint32_t place = 0;
};

// Nodes that an advance reservation keeps from other jobs.
struct ClosedWindow {
  const Bits* nodes = nullptr;
  TimeWindow window;
};

// The future of an island's nodes during one backfill pass. The ends of running jobs are read only as far as
// a search looks.
class NodeTimeline {
 public:
  NodeTimeline(const Scheduler& scheduler, const RunningJobs& running_jobs)
      : scheduler_(scheduler), running_jobs_(running_jobs) {}

  void begin(const Island& island, TimeWindow window, std::vector<ClosedWindow> closed);

  // By time. Of one time, those that were added later come later.
  std::span<const OpeningPlace> places() const { return places_; }
  const Opening& at(std::size_t place) const { return openings_[places_[place].opening]; }
  void correct_length(std::size_t place) {
    places_[place].length = OpeningPlace::seconds(at(place).until - at(place).time);
  }
  // No opening before this is missing, and reading on moves none of those.
  SimTime read_until() const { return next_release_; }
  void read_on(SimTime at_most_until);

  // Makes one opening of each run of nodes that are all in the set, or all not. The first keeps the place.
  void split_by(std::size_t place, const Bits& nodes);
  // All but one of the offers must have all the nodes of their openings.
  void reserve(std::span<const OfferedNodes> taken, TimeWindow window);
  // A job has just started on nodes that were open.
  void occupy(NodeSpan nodes, SimTime until);

 private:
  struct SharedNode {
    std::uint32_t pass = 0;   // in which its end has been read, or it was open
    std::uint32_t first = 0;  // opening
  };

  SharedNode& shared(NodeId node) { return shared_[node - first_node_]; }
  Opening& change(std::size_t place) { return openings_[places_[place].opening]; }
  void measure(Opening& opening) const;
  Opening& add(TimeWindow free, NodeSpan nodes);
  Opening& add_like(std::size_t place, SimTime time, NodeSpan nodes);
  void add_between(TimeWindow free, NodeSpan nodes, std::span<const ClosedWindow> closed);
  std::span<Opening> add_first(SimTime time, NodeSpan nodes);
  void add_first_idle(SimTime time, NodeSpan nodes);
  void add_first_shared(SimTime time, NodeId node);
  Opening& add_shared_after(std::uint32_t before, TimeWindow free);
  void add_end_on_shared(SimTime time, NodeId node);
  void add_release(SimTime time, NodeSpan nodes);
  void add_idle_after_reservation(TimeWindow free, NodeSpan nodes);
  void file_added();
  void file_added_after(std::size_t place);
  void reserve_shared(NodeId node, SimTime until, TimeWindow window);
  void split(std::size_t place, NodeId node);

  const Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  const Island* island_ = nullptr;
  NodeId first_node_ = 0;
  TimeWindow window_;
  std::uint32_t pass_ = 0;
  std::vector<ClosedWindow> closed_;
  std::vector<Opening> openings_;  // the first stands for none
  std::vector<OpeningPlace> places_;
  std::vector<OpeningPlace> added_;  // and not yet among the places
  std::vector<SharedNode> shared_;
  SimTime read_blocks_ = 0;   // the end of the last
  SimTime next_release_ = 0;  // the first that has not been read
};

}  // namespace confc::scheduling
