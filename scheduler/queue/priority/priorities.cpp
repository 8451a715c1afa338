#include "scheduler/queue/priority/priorities.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace confc::scheduling {

double priority_weight(const Cluster& cluster, std::string_view key) {
  return cluster.plugins.priority == PriorityPlugin::multifactor
             ? static_cast<double>(cluster.config->number(key))
             : 0;
}

Priorities::Priorities(const Cluster& cluster, FactorKinds kinds) {
  for (const FactorKind* kind : kinds) {
    std::unique_ptr<PriorityFactor> factor = kind->make(cluster);
    if (!factor) continue;
    if (factor->ageing().weight > 0) ageing_ = factor->ageing();
    ranks_owners_ |= kind->ranks_owners;
    factors_.push_back(std::move(factor));
  }
}

// Slurm's priorities are whole numbers, so jobs that differ by a fraction stay in the order of submission.
double Priorities::of_job(const JobOwner& owner, const PartitionCandidate& job) const {
  double points = 0;
  for (const auto& factor : factors_) points += factor->of_job(owner, job);
  return std::floor(points);
}

double Priorities::of_owner(const JobOwner& owner) const {
  if (!ranks_owners_) return 0;
  double points = 0;
  for (const auto& factor : factors_) points += factor->of_owner(owner);
  return std::floor(points);
}

void Priorities::observe(const JobNews& news) {
  for (const auto& factor : factors_) factor->observe(news);
}

SimTime Priorities::next_change() const {
  SimTime time = never;
  for (const auto& factor : factors_) time = std::min(time, factor->next_change());
  return time;
}

void Priorities::advance(SimTime now) {
  for (const auto& factor : factors_) {
    if (factor->next_change() <= now) factor->advance(now);
  }
}

}  // namespace confc::scheduling
