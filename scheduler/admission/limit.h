#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "scheduler/admission/candidate.h"
#include "scheduler/job/observer.h"

// Each file of limits/ is one limit: max_time.cpp defines `max_time_limit`, and the build finds it.
namespace confc::scheduling {

class Occupancy;
struct PartitionRules;
struct SiteRules;
struct Size;

// A limit that a job breaks in one partition, however long it waits.
struct Breach {
  PendingReason reason = PendingReason::none;
  std::string message;   // slurmctld's, where it enforces the limit on submission
  std::string detail;    // ours, which names the numbers
  bool refuses = false;  // the job is rejected whatever EnforcePartLimits says
};

// A limit overrides the checks that concern it. None of them chooses nodes.
class Limit : public JobObserver {
 public:
  // Asked once for all the jobs with the same resources, so it may depend on nothing but its arguments.
  virtual std::optional<Breach> check_size(const PartitionRules& /*rules*/, const Size& /*size*/) const {
    return std::nullopt;
  }
  // Asked for every job, in each of its partitions.
  virtual std::optional<Breach> check_submission(const JobRequest& /*request*/,
                                                 const Demand& /*demand*/) const {
    return std::nullopt;
  }
  // Why the job may not start now. It is asked before every attempt, and the answer is never remembered.
  // A job's end or time may lift it; a submission or a start may not.
  virtual PendingReason check_start(const JobOwner& /*owner*/, const PartitionCandidate& /*job*/) const {
    return PendingReason::none;
  }
  // The same for people, as a sentence without a capital or a full stop.
  virtual std::string explain_wait(const JobOwner& /*owner*/, const PartitionCandidate& /*job*/) const {
    return {};
  }
};

struct LimitKind {
  int precedence = 0;        // of several that a job breaks, Slurm names the lowest
  bool delays_jobs = false;  // it overrides check_start()
  // Null where the configuration has no such limit. Both arguments outlive it.
  std::unique_ptr<Limit> (*make)(const SiteRules& site, const Occupancy& occupancy) = nullptr;
};

using LimitKinds = std::span<const LimitKind* const>;
LimitKinds all_limits();

// LimitKind::make for a limit that always applies and keeps nothing.
template <typename Stateless>
std::unique_ptr<Limit> make_limit(const SiteRules& /*site*/, const Occupancy& /*occupancy*/) {
  return std::make_unique<Stateless>();
}

}  // namespace confc::scheduling
