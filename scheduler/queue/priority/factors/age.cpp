#include <algorithm>
#include <cstdint>

#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "scheduler/queue/priority/factor.h"

namespace confc::scheduling {
namespace {

// PriorityWeightAge, reached after PriorityMaxAge.
class AgeFactor : public PriorityFactor {
 public:
  explicit AgeFactor(Ageing ageing) : ageing_(ageing) {}
  Ageing ageing() const override { return ageing_; }

 private:
  Ageing ageing_;
};

std::unique_ptr<PriorityFactor> make_age_factor(Scheduler& scheduler) {
  const Cluster& cluster = scheduler.cluster();
  constexpr std::uint64_t week = 7 * 86400;
  const double weight = priority_weight(cluster, "PriorityWeightAge");
  if (weight == 0) return nullptr;
  const std::uint64_t max_age = parse_seconds(cluster.config->value("PriorityMaxAge")).value_or(week);
  return std::make_unique<AgeFactor>(
      Ageing{weight, static_cast<SimTime>(std::clamp<std::uint64_t>(max_age, 1, 1000 * week))});
}

}  // namespace

extern const FactorKind age_factor{.name = "age", .make = make_age_factor};

}  // namespace confc::scheduling
