#pragma once

#include <memory>
#include <vector>

#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {

// The sum of a cluster's priority factors.
class Priorities final : public PriorityFactor {
 public:
  Priorities(const Cluster& cluster, FactorKinds kinds);

  double of_job(const JobOwner& owner, const PartitionCandidate& job) const override;
  double of_owner(const JobOwner& owner) const override;
  Ageing ageing() const override { return ageing_; }
  bool ranks_owners() const { return ranks_owners_; }

  void observe(const JobNews& news) override;
  SimTime next_change() const override;
  void advance(SimTime now) override;

 private:
  std::vector<std::unique_ptr<PriorityFactor>> factors_;
  Ageing ageing_;
  bool ranks_owners_ = false;
};

}  // namespace confc::scheduling
