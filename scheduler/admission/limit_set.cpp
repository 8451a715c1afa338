#include "scheduler/admission/limit_set.h"

#include <algorithm>
#include <utility>

namespace confc::scheduling {

LimitSet::LimitSet(const SiteRules& site, const Occupancy& occupancy, LimitKinds kinds) {
  std::vector<const LimitKind*> ordered(kinds.begin(), kinds.end());
  std::ranges::stable_sort(ordered, {}, &LimitKind::precedence);
  for (const LimitKind* kind : ordered) {
    std::unique_ptr<Limit> limit = kind->make(site, occupancy);
    if (!limit) continue;
    if (kind->delays_jobs) delaying_.push_back(limit.get());
    limits_.push_back(std::move(limit));
  }
}

std::optional<Breach> LimitSet::check_size(const PartitionRules& rules, const Size& size) const {
  for (const auto& limit : limits_) {
    if (auto breach = limit->check_size(rules, size)) return breach;
  }
  return std::nullopt;
}

std::optional<Breach> LimitSet::check_submission(const JobRequest& request, const Demand& demand) const {
  for (const auto& limit : limits_) {
    if (auto breach = limit->check_submission(request, demand)) return breach;
  }
  return std::nullopt;
}

PendingReason LimitSet::check_start(const JobOwner& owner, const PartitionCandidate& job) const {
  for (const Limit* limit : delaying_) {
    if (const PendingReason reason = limit->check_start(owner, job); reason != PendingReason::none)
      return reason;
  }
  return PendingReason::none;
}

std::string LimitSet::explain_wait(const JobOwner& owner, const PartitionCandidate& job) const {
  for (const Limit* limit : delaying_) {
    if (limit->check_start(owner, job) != PendingReason::none) return limit->explain_wait(owner, job);
  }
  return {};
}

void LimitSet::observe(const JobNews& news) {
  for (const auto& limit : limits_) limit->observe(news);
}

SimTime LimitSet::next_change() const {
  SimTime time = never;
  for (const Limit* limit : delaying_) time = std::min(time, limit->next_change());
  return time;
}

void LimitSet::advance(SimTime now) {
  for (Limit* limit : delaying_) {
    if (limit->next_change() <= now) limit->advance(now);
  }
}

}  // namespace confc::scheduling
