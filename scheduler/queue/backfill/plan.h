#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "scheduler/queue/backfill/start_search.h"

namespace confc::scheduling {

// Whether so much is left of the open nodes, once those are taken out that are reserved before `end`.
struct RoomQuestion {
  SimTime end = never;
  std::int64_t nodes = 0;
  std::int64_t cpus = 0;

  static RoomQuestion of(const PartitionCandidate& job, SimTime end) {
    return {end, job.least_nodes, static_cast<std::int64_t>(job.least_cpus)};
  }
};

// What one backfill pass has promised of an island. As in Slurm, running jobs end at their time limits, and
// each waiting job in turn reserves whole nodes from the earliest time at which it fits, for whole steps of
// bf_resolution.
//
// A reservation depends only on those ahead of it that begin before its end. So the plan is worked out only
// as far into the future as a question needs, and a job that cannot start by then is put off. Reservations
// only take room away, so the work also stops as soon as the answer is no.
class ReservationPlan {
 public:
  ReservationPlan(const Scheduler& scheduler, const RunningJobs& running_jobs,
                  const BackfillSettings& settings);
  ReservationPlan(const ReservationPlan&) = delete;

  // A plan for jobs in advance reservations does not keep clear of those.
  void begin(const Island& island, SimTime now, bool avoids_reservations = true);
  // Makes every reservation that begins by the question's end, unless the answer turns out to be no. While it
  // is yes, the questions below may reach that far.
  void work_out(const RoomQuestion& question);
  // Adds the next job of the queue to a plan that is so worked out, and returns whether it has its
  // reservation.
  bool add(const Need& need, SimTime duration, const RoomQuestion& question);
  void job_started(const RunningJob& running);

  // By the reservations that have been made so far.
  bool leaves_room(const RoomQuestion& question) const {
    std::int64_t nodes_left = island_->open_nodes;
    std::int64_t cpus_left = island_->open_cpus;
    for (auto level = levels_.begin(); level != levels_.end() && level->from <= question.end; ++level) {
      nodes_left -= level->nodes;
      cpus_left -= level->cpus;
    }
    return nodes_left >= question.nodes &&
           (island_->overbooks || question.cpus == 0 || cpus_left >= question.cpus);
  }
  // Takes out what is reserved before `end`. Nodes that are full now count only where jobs are preempted.
  void drop_reserved(Bits& nodes, SimTime end) const;
  SimTime first_reservation_on(const Bits& nodes) const;
  std::uint64_t work() const { return search_.work(); }

 private:
  struct ReservedSpan {
    NodeSpan nodes;
    SimTime from = 0;
  };
  // The open nodes that are first reserved at one time.
  struct ReservedLevel {
    SimTime from = 0;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
  };

  struct PutOffJob {
    const Need* need = nullptr;
    SimTime duration = 0;
    SimTime not_before = 0;  // `never` once it has its reservation, or is sure to get none
  };

  // A job that starts then or later reserves nothing by `end`.
  SimTime horizon_for(SimTime end) const {
    return std::min((end / settings_.resolution + 1) * settings_.resolution, now_ + settings_.window + 1);
  }
  SimTime place_some(std::size_t count, SimTime horizon, std::size_t most, const RoomQuestion& question);
  bool place(std::size_t job, SimTime horizon, SimTime& first_ahead, const RoomQuestion& question);
  void begin_timeline();
  void book(std::span<const OfferedNodes> taken, TimeWindow window);
  void note_reserved(NodeSpan nodes, SimTime from);
  void add_to_level(SimTime from, std::int64_t nodes, std::int64_t cpus);

  const Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  const BackfillSettings& settings_;
  NodeTimeline timeline_{scheduler_, running_jobs_};
  StartSearch search_{timeline_, running_jobs_};
  const Island* island_ = nullptr;
  SimTime now_ = 0;
  bool avoids_reservations_ = true;
  bool has_timeline_ = false;
  std::vector<PutOffJob> put_off_;
  SimTime first_put_off_ = never;  // the least `not_before`
  std::vector<ReservedSpan> reserved_;
  std::vector<SimTime> reserved_from_;  // by node, for those among `reserved_`
  std::vector<ReservedLevel> levels_;   // by time
};

}  // namespace confc::scheduling
