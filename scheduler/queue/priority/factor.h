#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>

#include "scheduler/job/observer.h"
#include "scheduler/scheduler.h"

// Each file of factors/ is one factor of priority/multifactor: age.cpp defines `age_factor`, and the build
// finds it.
namespace confc::scheduling {

// Points that every job earns at one rate, from when it may start until it has waited for `max_age`.
struct Ageing {
  double weight = 0;
  SimTime max_age = 1;
};

// A factor gives weighted points in any of three ways, which the queue keeps apart so that a change to one
// does not sort every job again.
class PriorityFactor : public JobObserver {
 public:
  // These must stay the same for as long as the job waits.
  virtual double of_job(const JobOwner& /*owner*/, const PartitionCandidate& /*job*/) const { return 0; }
  // These are shared by an owner's jobs in one partition, as fair share is. They may change only in
  // advance(), and when usage is calculated.
  virtual double of_owner(const JobOwner& /*owner*/, const PartitionCandidate& /*job*/) const { return 0; }
  // At most one factor has any.
  virtual Ageing ageing() const { return {}; }
};

struct FactorKind {
  std::string_view name;      // for people
  bool ranks_owners = false;  // it overrides of_owner()
  // Null where the configuration gives the factor no weight. The scheduler outlives it.
  std::unique_ptr<PriorityFactor> (*make)(Scheduler& scheduler) = nullptr;
};

using FactorKinds = std::span<const FactorKind* const>;
FactorKinds all_priority_factors();

// The value of a key such as PriorityWeightAge; 0 under priority/basic.
double priority_weight(const Cluster& cluster, std::string_view key);

// What a factor divides its values by: the highest, or 1 under its NO_NORMAL flag.
template <typename Entries, typename Value>
double priority_scale(bool normalizes, const Entries& entries, Value value) {
  double highest = 1;
  for (const auto& entry : entries) highest = std::max(highest, static_cast<double>(entry.*value));
  return normalizes ? highest : 1;
}

}  // namespace confc::scheduling
