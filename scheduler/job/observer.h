#pragma once

#include <cstdint>

#include "scheduler/admission/candidate.h"
#include "scheduler/job/job_request.h"
#include "scheduler/job/time.h"
#include "scheduler/state/allocation.h"

namespace confc::scheduling {

// A job that is requeued is started and stopped more than once. One that is suspended counts as started.
enum class Milestone : std::uint8_t { submitted, started, stopped, ended };

struct JobNews {
  Milestone milestone = Milestone::submitted;
  SimTime time = 0;
  const JobOwner& owner;                   // equal owners have one address, for as long as the queue lives
  std::uint32_t tasks = 1;                 // the pending tasks of an array may come and go together
  const Allocation* allocation = nullptr;  // when it is started or stopped
  const AdmittedJob* job = nullptr;
  const PartitionCandidate* candidate = nullptr;  // this and the next two go with the allocation
  SimTime limit_end = never;                      // when its time limit was to be up, as of its start
  SimTime allocated = time;                       // when it got its nodes
};

// A limit or a priority factor that keeps count of what jobs do, or that changes with time.
class JobObserver {
 public:
  virtual ~JobObserver() = default;

  virtual void observe(const JobNews& /*news*/) {}
  // When its answers next change although no job does. The queue then calls advance() and schedules again.
  virtual SimTime next_change() const { return never; }
  virtual void advance(SimTime /*now*/) {}
};

}  // namespace confc::scheduling
