#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "compiler/source/result.h"
#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/accounting/owner_hash.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {

// Finds the association and the QOS of a job as slurmctld does, once for each owner and partition.
class ChargeBook {
 public:
  // One for each QOS that the job names, the highest priority first. The error is slurmctld's refusal.
  using Charges = Result<std::vector<const JobCharge*>>;

  ChargeBook(ClusterPolicy& policy, const Limit& limits) : policy_(policy), limits_(limits) {}

  // Valid until the next call. The charges themselves stay.
  const Charges& find(const JobOwner& owner, std::uint32_t partition) {
    return look_up(owner, partition, false);
  }
  // For a job that runs already, whether or not it would be let in now.
  const JobCharge& of_running(const JobOwner& owner, std::uint32_t partition) {
    return *look_up(owner, partition, true)->front();
  }

 private:
  struct KnownCharges {
    std::uint32_t partition = 0;
    bool is_lenient = false;
    Charges charges;
  };

  const Charges& look_up(const JobOwner& owner, std::uint32_t partition, bool is_lenient);
  Charges resolve(const JobOwner& owner, std::uint32_t partition, bool is_lenient);

  ClusterPolicy& policy_;
  const Limit& limits_;
  std::unordered_map<JobOwner, std::vector<KnownCharges>, JobOwnerHash> known_;
  std::deque<JobCharge> charges_;
};

}  // namespace confc::scheduling
