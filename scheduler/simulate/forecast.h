#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/queue/engine.h"
#include "scheduler/queue/from_snapshot.h"

namespace confc::scheduling {

inline constexpr std::int64_t node_visits_per_microsecond = 50;  // in backfill's planning

struct StartEstimate {
  enum class Kind {
    simulated,      // at `time`
    extrapolated,   // about then, at the pace at which the queue moved until the forecast had to stop
    not_before,     // the forecast had to stop at `time`
    not_by_itself,  // nothing that is left to happen starts it
  };
  Kind kind = Kind::not_by_itself;
  SimTime time = never;
};

// A snapshot's queue carried forward, with every job running to its time limit and no new ones. It stops
// after about a second's work, which is counted and not timed, so the same input always gives the same
// answer.
class Forecast {
 public:
  // Both outlive it.
  Forecast(const Cluster& cluster, const live::Snapshot& snapshot, Ranking ranking);

  QueueEngine& engine() { return engine_; }
  const std::vector<AdoptedJob>& adopted() const { return adopted_; }
  SimTime now() const { return now_; }

  // Goes on to the next moment, up to where backfill would run. False once it is over or out of effort.
  bool step();
  bool is_over() const { return is_over_; }  // nothing more will happen

  SimTime start_of(JobIndex record) const;  // `never` while it waits
  StartEstimate estimate_of(JobIndex record);

 private:
  Scheduler scheduler_;
  QueueEngine engine_;
  std::vector<AdoptedJob> adopted_;
  SimTime now_ = 0;
  std::int64_t effort_left_;
  bool is_over_ = false;
};

}  // namespace confc::scheduling
