#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "compiler/source/result.h"
#include "scheduler/accounting/cluster_policy.h"
#include "scheduler/accounting/owner_hash.h"
#include "scheduler/admission/limit.h"

namespace confc::scheduling {

// Whether a fault in the job's list of QOS leaves it with none, rather than rejects it.
bool loses_faulty_list(const SiteRules& site, const JobOwner& owner);

// Finds the association and the QOS of a job as slurmctld does, once for each owner and partition.
class ChargeBook {
 public:
  // One for each QOS that the job names, the highest priority first. The error is slurmctld's refusal.
  using Charges = Result<std::vector<const JobCharge*>>;

  ChargeBook(ClusterPolicy& policy, const Limit& limits) : policy_(policy), limits_(limits) {}

  // Valid until the next call. The charges themselves stay.
  const Charges& find(const JobOwner& owner, std::uint32_t partition) {
    return look_up(owner, partition, Way::as_named);
  }
  // For a job that loses_faulty_list().
  const Charges& find_without_qos(const JobOwner& owner, std::uint32_t partition) {
    return look_up(owner, partition, Way::without_qos);
  }
  // For a job that runs already, whether or not it would be let in now.
  const JobCharge& of_running(const JobOwner& owner, std::uint32_t partition) {
    return *look_up(owner, partition, Way::lenient)->front();
  }

 private:
  enum class Way : std::uint8_t { as_named, without_qos, lenient };

  struct KnownCharges {
    std::uint32_t partition = 0;
    Way way = Way::as_named;
    Charges charges;
  };

  const Charges& look_up(const JobOwner& owner, std::uint32_t partition, Way way);
  Charges resolve(const JobOwner& owner, std::uint32_t partition, Way way);

  ClusterPolicy& policy_;
  const Limit& limits_;
  std::unordered_map<JobOwner, std::vector<KnownCharges>, JobOwnerHash> known_;
  std::deque<JobCharge> charges_;
};

}  // namespace confc::scheduling
