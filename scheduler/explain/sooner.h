#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "live/job.h"
#include "scheduler/job/live_request.h"
#include "scheduler/queue/engine.h"

namespace confc::scheduling {

struct SmallerRequest {
  std::string change;  // "--time=45:00", "no --exclusive"
  SimTime start = 0;
};

// Looks, at moments of a forecast, for one change to a pending job's request with which it would start then.
// It tries the time limit, each count, the memory, and the other partitions, and gives up as little as it
// can.
class SoonerSearch {
 public:
  SoonerSearch(QueueEngine& engine, const live::LiveJob& job, JobIndex record);

  void look(SimTime now);
  const std::vector<SmallerRequest>& found() const { return found_; }  // the earliest first

 private:
  // A request with any amount from `least` to `most` in the place of the job's own.
  struct RequestDial {
    std::uint64_t least = 0;
    std::uint64_t most = 0;
    std::function<std::string(std::uint64_t, live::LiveJob&)> set;  // returns the change
  };

  void add_count_dials();
  void add_other_dials();
  bool would_start(const RequestDial& dial, std::uint64_t amount);
  bool would_start(const JobRequest& request, const PartitionCandidate& candidate);
  Bits nodes_left_for(const JobRequest& request, const PartitionCandidate& candidate);
  Bits free_until(const PartitionCandidate& job, SimTime end) const;
  void plan_for(std::uint32_t island, std::size_t ahead);

  QueueEngine& engine_;
  const live::LiveJob& job_;
  const JobIndex record_;
  LiveRequests requests_;
  std::vector<RequestDial> dials_;
  std::vector<SmallerRequest> found_;
  SimTime now_ = 0;
  SimTime next_look_ = 0;
  std::int64_t effort_left_ = 150'000;  // in microseconds, as a Forecast counts them

  // These hold for one moment.
  std::optional<std::vector<QueueEntry>> front_;  // of the queue, as far as backfill looks
  std::optional<std::pair<std::uint32_t, std::size_t>> planned_;
  ReservationPlan plan_;
  Bits taken_;  // by jobs ahead that can start now, or without backfill by all of them
  NeedBook needs_;
};

}  // namespace confc::scheduling
