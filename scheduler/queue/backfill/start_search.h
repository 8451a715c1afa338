#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "scheduler/queue/backfill/need.h"
#include "scheduler/queue/backfill/spare_nodes.h"
#include "scheduler/queue/backfill/timeline.h"

namespace confc::scheduling {

// Finds the earliest time after now from which a timeline has nodes for a job. Within a pass nodes only get
// scarcer, so what was of no use to one job is not looked at again for the like of it.
class StartSearch {
 public:
  StartSearch(NodeTimeline& timeline, const RunningJobs& running_jobs)
      : timeline_(timeline), spare_nodes_(running_jobs) {}

  void begin_pass(const Island& island, SimTime now);
  // `never` when that is not before `until`.
  SimTime earliest_start(const Need& need, SimTime duration, SimTime until);
  // The nodes that it takes then, which the caller must reserve.
  std::span<const OfferedNodes> take_nodes();
  std::uint64_t work() const { return work_; }  // in openings looked at, over all passes

 private:
  struct UselessOpenings {
    SimTime duration = 0;    // for this or longer
    std::size_t before = 0;  // a place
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

    std::size_t useless_before(SimTime duration) const;
    void note_useless(SimTime duration, std::size_t before);
  };
  static constexpr std::size_t nowhere = SIZE_MAX;

  KindMemo& memo_of(const Need& need);
  std::size_t walk(std::size_t at, SimTime until);
  std::size_t visit_before(std::size_t at, std::int32_t limit);
  bool split_for_need(std::size_t place);
  OfferedNodes* earlier_offer(const Opening& opening);
  bool visit(std::size_t place);
  void count(const OfferedNodes& offer);
  bool counts_suffice() const {
    return offered_.covers({need_.nodes, need_.cpus}) && required_ >= need_.required_count;
  }
  void drop_expired(SimTime time);

  NodeTimeline& timeline_;
  const Island* island_ = nullptr;
  SimTime now_ = 0;
  std::uint64_t pass_ = 0;
  std::uint64_t work_ = 0;
  std::vector<KindMemo> memos_;
  std::vector<std::uint32_t> last_offers_;  // by node of the island, for the first `indexed_` offers
  SpareNodes spare_nodes_;

  // These are of the last search.
  Need need_;
  SimTime duration_ = 0;
  std::vector<OfferedNodes> offers_;
  std::uint32_t indexed_ = 0;
  NodeSupply offered_;
  std::int64_t required_ = 0;
  SimTime first_end_ = never;  // of an offer's opening
  std::size_t first_useful_ = nowhere;
  bool fits_now_ = false;        // by the counts, although it found no nodes
  bool choice_matters_ = false;  // it names nodes, or is offered some on which a job could start now
  SimTime start_ = never;
};

}  // namespace confc::scheduling
