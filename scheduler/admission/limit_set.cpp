#include "scheduler/admission/limit_set.h"

#include <algorithm>
#include <utility>

#include "scheduler/accounting/accounting_limit.h"

namespace confc::scheduling {
namespace {

template <typename Check>
std::optional<Breach> first_breach_of(const std::vector<std::unique_ptr<Limit>>& limits, Check check) {
  for (const auto& limit : limits) {
    if (auto breach = check(*limit)) return breach;
  }
  return std::nullopt;
}

}  // namespace

std::vector<const AccountingLimit*> accounting_limits(LimitKinds kinds) {
  std::vector<const AccountingLimit*> all;
  for (const LimitKind* kind : kinds) {
    for (const AccountingLimit& limit : std::span(kind->family, kind->family_size)) all.push_back(&limit);
  }
  return all;
}

LimitSet::LimitSet(const LimitContext& context, LimitKinds kinds) {
  std::vector<const LimitKind*> ordered(kinds.begin(), kinds.end());
  std::ranges::stable_sort(ordered, {}, &LimitKind::precedence);
  for (const LimitKind* kind : ordered) {
    std::unique_ptr<Limit> limit = kind->make ? kind->make(context) : nullptr;
    if (!limit) continue;
    if (kind->delays_jobs) delaying_.push_back(limit.get());
    limits_.push_back(std::move(limit));
  }
}

std::optional<Breach> LimitSet::check_size(const PartitionRules& rules, const Size& size) const {
  return first_breach_of(limits_, [&](const Limit& limit) { return limit.check_size(rules, size); });
}

std::optional<Breach> LimitSet::check_access(const JobCharge& charge) const {
  return first_breach_of(limits_, [&](const Limit& limit) { return limit.check_access(charge); });
}

std::optional<Breach> LimitSet::check_time(const PartitionRules& rules, std::uint64_t minutes) const {
  return first_breach_of(limits_, [&](const Limit& limit) { return limit.check_time(rules, minutes); });
}

std::optional<Breach> LimitSet::check_submission(const JobRequest& request, const Demand& demand) const {
  return first_breach_of(limits_,
                         [&](const Limit& limit) { return limit.check_submission(request, demand); });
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
