#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {

// A job's priority as sprio shows it.
struct PriorityParts {
  struct FactorPoints {
    std::string_view name;  // "fair share"
    double points = 0;
  };
  std::vector<FactorPoints> factors;  // those that the configuration weighs
  std::int64_t nice = 0;
  std::uint32_t total = 0;  // 0 for a job that is held, and under priority/basic
};

// The sum of a cluster's priority factors.
class Priorities final : public PriorityFactor {
 public:
  Priorities(Scheduler& scheduler, FactorKinds kinds);

  double of_job(const JobOwner& owner, const PartitionCandidate& job) const override;
  double of_owner(const JobOwner& owner, const PartitionCandidate& job) const override;
  PriorityParts parts_of(const JobOwner& owner, const PartitionCandidate& job, std::int64_t nice,
                         SimTime age) const;
  bool is_multifactor() const { return is_multifactor_; }
  Ageing ageing() const override { return ageing_; }
  bool ranks_owners() const { return !of_owners_.empty(); }

  void observe(const JobNews& news) override;
  SimTime next_change() const override;
  void advance(SimTime now) override;

 private:
  std::vector<std::unique_ptr<PriorityFactor>> factors_;
  std::vector<std::string_view> names_;
  bool is_multifactor_;
  Ageing ageing_;
  std::vector<const PriorityFactor*> of_owners_;
};

}  // namespace confc::scheduling
