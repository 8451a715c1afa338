#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/accounting/charge.h"
#include "scheduler/queue/waiting_queue.h"

namespace confc::scheduling {

// GrpJobsAccrue and the MaxJobsAccrue family: only so many pending jobs earn priority for their age, and the
// others take their places in the order of submission.
class AccrualLimits {
 public:
  AccrualLimits(const Scheduler& scheduler, const JobTable& jobs, WaitingQueue& queue);

  // For a job that is about to join the queue: from when it ages, which may be `never` for now.
  SimTime enter(JobIndex job, SimTime since, SimTime now);
  // It does nothing to a job that has not entered.
  void leave(JobIndex job, SimTime now);

 private:
  struct AccrualCount {
    Count limit = 0;
    Count accruing = 0;
    std::set<std::pair<std::uint32_t, JobIndex>> waiting;  // by the order of submission
  };
  // Slurm asks only one limit, and counts the job against all.
  struct AccrualTerms {
    AccrualCount* gate = nullptr;
    std::vector<AccrualCount*> counts;
  };

  const AccrualTerms& terms_of(JobIndex job);
  AccrualTerms find_terms(const JobCharge& charge);

  const AccountRules& accounts_;
  const JobTable& jobs_;
  WaitingQueue& queue_;
  bool applies_ = false;
  std::map<std::tuple<LimitScope, std::uint32_t, std::uint32_t>, AccrualCount> counts_;
  std::unordered_map<const JobCharge*, AccrualTerms> terms_;
};

}  // namespace confc::scheduling
