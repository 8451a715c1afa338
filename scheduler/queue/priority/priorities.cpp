#include "scheduler/queue/priority/priorities.h"

#include <algorithm>
#include <utility>

namespace confc::scheduling {

double priority_weight(const Cluster& cluster, std::string_view key) {
  return cluster.plugins.priority == PriorityPlugin::multifactor
             ? static_cast<double>(cluster.config->number(key))
             : 0;
}

Priorities::Priorities(Scheduler& scheduler, FactorKinds kinds)
    : is_multifactor_(scheduler.cluster().plugins.priority == PriorityPlugin::multifactor) {
  for (const FactorKind* kind : kinds) {
    std::unique_ptr<PriorityFactor> factor = kind->make(scheduler);
    if (!factor) continue;
    if (factor->ageing().weight > 0) ageing_ = factor->ageing();
    if (kind->ranks_owners) of_owners_.push_back(factor.get());
    factors_.push_back(std::move(factor));
    names_.push_back(kind->name);
  }
}

double Priorities::of_job(const JobOwner& owner, const PartitionCandidate& job) const {
  double points = 0;
  for (const auto& factor : factors_) points += factor->of_job(owner, job);
  return points;
}

double Priorities::of_owner(const JobOwner& owner, const PartitionCandidate& job) const {
  double points = 0;
  for (const PriorityFactor* factor : of_owners_) points += factor->of_owner(owner, job);
  return points;
}

PriorityParts Priorities::parts_of(const JobOwner& owner, const PartitionCandidate& job, std::int64_t nice,
                                   SimTime age) const {
  PriorityParts parts{.nice = nice};
  double sum = 0;
  for (std::size_t at = 0; at < factors_.size(); ++at) {
    const PriorityFactor& factor = *factors_[at];
    const Ageing ageing = factor.ageing();
    const double aged = std::min(static_cast<double>(age) / static_cast<double>(ageing.max_age), 1.0);
    parts.factors.push_back(
        {names_[at], factor.of_job(owner, job) + factor.of_owner(owner, job) + aged * ageing.weight});
    sum += parts.factors.back().points;
  }
  if (is_multifactor_)
    parts.total =
        static_cast<std::uint32_t>(std::clamp<double>(sum - static_cast<double>(nice), 1, UINT32_MAX));
  return parts;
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
