#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/admission/limit.h"
#include "scheduler/queue/priority/factor.h"

// Limits and a priority factor that plug into the queue from outside.
namespace confc::scheduling {

// Like MaxJobs=1 and MaxSubmitJobs=3, for every job that names its user.
class UserJobsLimit : public Limit {
  std::optional<Breach> check_submission(const JobRequest& request, const Demand& /*demand*/) const override {
    if (count_of(submitted_, request.owner) < 3) return std::nullopt;
    return Breach{PendingReason::accounting_policy, "AssocMaxSubmitJobLimit", "it is the user's fourth",
                  true};
  }
  PendingReason check_start(const JobOwner& owner, const PartitionCandidate& /*job*/) const override {
    return count_of(running_, owner) < 1 ? PendingReason::none : PendingReason::accounting_policy;
  }
  std::string explain_wait(const JobOwner& owner, const PartitionCandidate& /*job*/) const override {
    return owner.user + " runs a job already";
  }
  void observe(const JobNews& news) override {
    const bool is_run = news.milestone == Milestone::started || news.milestone == Milestone::stopped;
    const int sign = news.milestone == Milestone::submitted || news.milestone == Milestone::started ? 1 : -1;
    (is_run ? running_ : submitted_)[news.owner.user] += sign * static_cast<int>(news.tasks);
  }

  static int count_of(const std::map<std::string, int>& counts, const JobOwner& owner) {
    return !owner.user.empty() && counts.contains(owner.user) ? counts.at(owner.user) : 0;
  }

  std::map<std::string, int> submitted_;
  std::map<std::string, int> running_;
};

// Holds the jobs of the account `night` until 500 s have passed.
class CurfewLimit : public Limit {
  PendingReason check_start(const JobOwner& owner, const PartitionCandidate& /*job*/) const override {
    return owner.account == "night" && lifted_at_ != never ? PendingReason::accounting_policy
                                                           : PendingReason::none;
  }
  SimTime next_change() const override { return lifted_at_; }
  void advance(SimTime /*now*/) override { lifted_at_ = never; }

  SimTime lifted_at_ = 500;
};

// Like fair share: every 100 s, each user loses 10 points for each job started since the last time.
class RecentStartsFactor : public PriorityFactor {
  double of_owner(const JobOwner& owner, const PartitionCandidate& /*job*/) const override {
    return points_.contains(owner.user) ? points_.at(owner.user) : 0;
  }
  void observe(const JobNews& news) override {
    if (news.milestone == Milestone::started) coming_[news.owner.user] -= 10;
  }
  SimTime next_change() const override { return next_; }
  void advance(SimTime now) override {
    points_ = std::exchange(coming_, {});
    next_ = now / 100 * 100 + 100;
  }

  std::map<std::string, double> points_;
  std::map<std::string, double> coming_;
  SimTime next_ = 100;
};

inline LimitKinds limits_with_users() {
  static const LimitKind jobs{.precedence = 100, .delays_jobs = true, .make = make_limit<UserJobsLimit>};
  static const LimitKind curfew{.precedence = 110, .delays_jobs = true, .make = make_limit<CurfewLimit>};
  static const auto kinds = [] {
    std::vector<const LimitKind*> all{&jobs, &curfew};
    std::ranges::copy(all_limits(), std::back_inserter(all));
    return all;
  }();
  return kinds;
}

inline FactorKinds factors_with_users() {
  static const FactorKind recent{.ranks_owners = true,
                                 .make = [](Scheduler&) -> std::unique_ptr<PriorityFactor> {
                                   return std::make_unique<RecentStartsFactor>();
                                 }};
  static const auto kinds = [] {
    std::vector<const FactorKind*> all{&recent};
    std::ranges::copy(all_priority_factors(), std::back_inserter(all));
    return all;
  }();
  return kinds;
}

}  // namespace confc::scheduling
