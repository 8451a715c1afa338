#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/queue/job_table.h"

namespace confc::scheduling {

// For how long each limit of an association or a QOS was the reason that squeue would show.
class HoldBook {
 public:
  // Time before `counts_from` is left out.
  HoldBook(const ClusterPolicy& policy, SimTime counts_from) : policy_(policy), counts_from_(counts_from) {}

  // The limit that held the job from `since` no longer does.
  void add(JobIndex job, const JobRecord& record, SimTime now);
  std::vector<HeldTime> totals() &&;

 private:
  struct HoldTotal {
    HeldTime held;
    std::vector<JobIndex> jobs;  // some more than once
  };

  const ClusterPolicy& policy_;
  SimTime counts_from_;
  std::map<std::tuple<const AccountingLimit*, std::uint32_t, TresIndex>, HoldTotal> totals_;
};

}  // namespace confc::scheduling
