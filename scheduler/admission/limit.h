#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "scheduler/admission/breach.h"
#include "scheduler/admission/candidate.h"
#include "scheduler/job/observer.h"

// Each file of limits/ is one limit or family of limits: max_time.cpp defines `max_time_limit`, and the build
// finds it.
namespace confc::scheduling {

class LimitChecks;
class Occupancy;
struct AccountingLimit;
struct ClusterPolicy;
struct PartitionRules;
struct SiteRules;
struct Size;

// A limit overrides the checks that concern it. None of them chooses nodes.
class Limit : public JobObserver {
 public:
  // Asked once for all the jobs with the same resources, so it may depend on nothing but its arguments.
  virtual std::optional<Breach> check_size(const PartitionRules& /*rules*/, const Size& /*size*/) const {
    return std::nullopt;
  }
  // Asked once for all the jobs of one owner and QOS in one partition.
  virtual std::optional<Breach> check_access(const JobCharge& /*charge*/) const { return std::nullopt; }
  // These two are asked for every job, in each of its partitions; the first only if the job has a time limit.
  virtual std::optional<Breach> check_time(const PartitionRules& /*rules*/, std::uint64_t /*minutes*/) const {
    return std::nullopt;
  }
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

// All of it outlives the limits.
struct LimitContext {
  const SiteRules& site;
  const Occupancy& occupancy;
  const ClusterPolicy& policy;
  const LimitChecks& checks;
};

// It has either `make` or a `family`.
struct LimitKind {
  int precedence = 0;        // of several that a job breaks, Slurm names the lowest
  bool delays_jobs = false;  // it overrides check_start()
  // It gives null where the configuration has no such limit.
  std::unique_ptr<Limit> (*make)(const LimitContext& context) = nullptr;
  // Limits that associations and QOS set, each with its own place in Slurm's order.
  const AccountingLimit* family = nullptr;
  std::size_t family_size = 0;
};

using LimitKinds = std::span<const LimitKind* const>;
LimitKinds all_limits();

// LimitKind::make for a limit that always applies and keeps nothing.
template <typename Stateless>
std::unique_ptr<Limit> make_limit(const LimitContext& /*context*/) {
  return std::make_unique<Stateless>();
}

}  // namespace confc::scheduling
