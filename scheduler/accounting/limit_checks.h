#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/admission/candidate.h"
#include "scheduler/job/observer.h"
#include "scheduler/state/occupancy.h"

namespace confc::scheduling {

struct BrokenLimit {
  const LimitInForce* limit = nullptr;  // null when none is
  LimitReading reading;

  explicit operator bool() const { return limit != nullptr; }
};

// Holds jobs against the limits of their charges, and keeps the counts that those read. Slurm checks the
// number of jobs and their time before it selects nodes, and their TRES once it has tried to.
class LimitChecks {
 public:
  LimitChecks(ClusterPolicy& policy, const Occupancy& occupancy) : policy_(policy), occupancy_(occupancy) {}

  // It may give `time` a value, or shorten one that it gave.
  BrokenLimit on_submission(const PartitionCandidate& job, Count tasks, JobTime& time) const;
  BrokenLimit before_selection(const PartitionCandidate& job) const;
  // Without an allocation, the job is taken to get the CPUs that it asks for, on the nodes of an idle
  // cluster.
  BrokenLimit after_selection(const PartitionCandidate& job, const Allocation* allocation) const;
  // The same without an allocation, for a job that is known to get so many CPUs.
  BrokenLimit with_cpus(const PartitionCandidate& job, Count cpus) const;
  // One that after_selection() finds broken whatever nodes the job gets, without the cost of selecting them.
  BrokenLimit on_any_nodes(const PartitionCandidate& job) const;
  // One that the job breaks even with nothing else running.
  BrokenLimit for_good(const PartitionCandidate& job) const;
  // One that it breaks now and that squeue calls so, though another may come first.
  BrokenLimit by_name(const PartitionCandidate& job, std::string_view reason) const;

  // Where a limit counts the nodes of several jobs, Slurm prefers the nodes that these have already. This is
  // the others, or has size 0 when it has no preference.
  Bits nodes_to_avoid(const PartitionCandidate& job) const;
  const TresCounts& requested(const PartitionCandidate& job) const { return estimate(job).requested; }

  void observe(const JobNews& news);

 private:
  struct TresEstimate {
    TresCounts submitted;
    TresCounts requested;
    TresCounts on_idle;      // empty until it is needed
    Count cpus_on_idle = 0;  // that it really gets there
  };

  TresEstimate& estimate(const PartitionCandidate& job) const;
  const TresCounts& counts_on_idle(const PartitionCandidate& job) const;
  const TresCounts& counts_with(const PartitionCandidate& job, Count cpus) const;
  JobAmounts amounts_of(const PartitionCandidate& job, const TresCounts& tres) const;
  void count_submitted(const AdmittedJob& job, const PartitionCandidate* but, Count tasks);

  ClusterPolicy& policy_;
  const Occupancy& occupancy_;
  mutable std::vector<TresEstimate> estimates_;  // by demand
  mutable TresCounts scratch_;
  std::vector<UsageCounts*> seen_;
};

}  // namespace confc::scheduling
