#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "scheduler/queue/backfill/need.h"
#include "scheduler/queue/backfill/spare_nodes.h"
#include "scheduler/queue/backfill/timeline.h"

namespace confc::scheduling {

// Finds the earliest time after now from which a timeline has nodes for a job. Within a pass nodes only get
// scarcer, so what was of no use to one job is not looked at again for the like of it, and the search for a
// job goes on where that for its twin has ended.
class StartSearch {
 public:
  StartSearch(NodeTimeline& timeline, const RunningJobs& running_jobs)
      : timeline_(timeline), running_jobs_(running_jobs) {}

  void begin_pass(const Island& island, SimTime now);
  // Empty when that is not before `until`.
  std::optional<SimTime> earliest_start(const Need& need, SimTime duration, SimTime until);
  // The lots that it takes then, which the caller must reserve.
  std::span<const OfferedNodes> take_nodes();
  void note_start() { may_go_on_ = false; }     // of a job, which has changed the timeline
  std::uint64_t work() const { return work_; }  // in lots looked at, over all passes

 private:
  using OpeningPlace = std::pair<std::uint32_t, std::uint32_t>;  // a block, and a place in it
  struct UselessOpenings {
    SimTime duration = 0;  // for this or longer
    OpeningPlace before;
  };
  struct FailedSearch {
    SimTime duration = 0;
    SimTime until = 0;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;

    bool rules_out(const FailedSearch& other) const {
      return other.duration >= duration && other.until <= until && other.nodes >= nodes && other.cpus >= cpus;
    }
  };
  // About the jobs with one Need::kind.
  struct KindMemo {
    std::uint64_t pass = 0;
    std::vector<UselessOpenings> useless;  // both fields ascend
    std::vector<FailedSearch> failures;

    OpeningPlace useless_before(SimTime duration) const;
    void note_useless(SimTime duration, OpeningPlace before);
  };

  KindMemo& memo_of(const Need& need);
  bool goes_on_for(const Need& need, SimTime duration, SimTime until);
  std::optional<SimTime> walk(OpeningPlace& first_useful, SimTime until, bool has_grown);
  void sort_seen();
  bool visit(Opening& opening);
  bool offer(NodeId first, const NodeAmounts& room, TimeWindow free);
  void set_offer(NodeId first, std::int64_t cpus);
  bool offers_suffice(SimTime time);

  NodeTimeline& timeline_;
  const RunningJobs& running_jobs_;
  const Island* island_ = nullptr;
  SimTime now_ = 0;
  std::uint64_t pass_ = 0;
  std::uint64_t work_ = 0;
  std::vector<KindMemo> memos_;

  // These are of the last search.
  std::uint32_t search_ = 0;
  const Need* need_ = nullptr;
  SimTime duration_ = 0;
  std::int64_t nodes_ = 0;
  std::int64_t cpus_ = 0;
  std::int64_t required_ = 0;
  bool fits_now_ = false;        // by the counts, although it found no nodes
  bool choice_matters_ = false;  // it names nodes, or is offered some on which a job could start now
  bool may_go_on_ = false;       // the offers are what it has left
  OpeningPlace ended_at_;
  std::vector<NodeId> seen_;
  std::vector<std::pair<SimTime, NodeId>> expiries_;  // a heap, as far as `heaped_`
  std::size_t heaped_ = 0;
  std::vector<OfferedNodes> offers_;
  Bits marks_;  // empty but while seen_ is sorted
};

}  // namespace confc::scheduling
