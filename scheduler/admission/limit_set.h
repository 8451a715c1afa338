#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/admission/limit.h"

namespace confc::scheduling {

// The limits of one cluster. Each check gives the answer of the first that objects.
class LimitSet final : public Limit {
 public:
  LimitSet(const LimitContext& context, LimitKinds kinds);

  std::optional<Breach> check_size(const PartitionRules& rules, const Size& size) const override;
  std::optional<Breach> check_access(const JobCharge& charge) const override;
  std::optional<Breach> check_time(const PartitionRules& rules, std::uint64_t minutes) const override;
  std::optional<Breach> check_submission(const JobRequest& request, const Demand& demand) const override;
  PendingReason check_start(const JobOwner& owner, const PartitionCandidate& job) const override;
  std::string explain_wait(const JobOwner& owner, const PartitionCandidate& job) const override;
  bool delays_jobs() const { return !delaying_.empty(); }

  void observe(const JobNews& news) override;
  SimTime next_change() const override;
  void advance(SimTime now) override;

 private:
  std::vector<std::unique_ptr<Limit>> limits_;
  std::vector<Limit*> delaying_;
};

// The members of every family.
std::vector<const AccountingLimit*> accounting_limits(LimitKinds kinds);

}  // namespace confc::scheduling
