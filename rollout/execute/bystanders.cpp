#include "rollout/execute/bystanders.h"

#include <algorithm>
#include <utility>

namespace confc::rollout {
namespace {

// Of the hosts whose slurmd stops, at most one in so many may be left to its long prolog or epilog.
constexpr std::size_t hosts_for_each_deferred = 20;

// One that was out of use already takes nothing from the cluster.
bool uses_room(const HostPlan* host) { return host->left_behind.empty() && !host->slurmd_failed; }

bool has_controller(const std::vector<const HostPlan*>& hosts) {
  return std::ranges::any_of(hosts, &HostPlan::is_controller);
}

}  // namespace

Bystanders::Bystanders(const Plan& plan) : plan_(plan), room_(plan.max_failed) {}

void Bystanders::settle(std::string_view action, const std::unordered_set<std::string>& failed) {
  for (const HostPlan* host : std::exchange(passed_, {})) {
    if (!failed.contains(host->name)) succeeded_.emplace(action, host->kind);
  }
}

bool Bystanders::has_room_for(const std::vector<const HostPlan*>& failed) const {
  return plan_.leave_behind && !has_controller(failed) &&
         std::cmp_less_equal(std::ranges::count_if(failed, uses_room), room_);
}

bool Bystanders::kind_succeeded(std::string_view action, const HostPlan& host) const {
  // For one that an earlier run left behind, it did so in that run.
  return !host.left_behind.empty() || succeeded_.contains({action, host.kind});
}

void Bystanders::leave(const HostPlan& host, std::string why) {
  if (left_.emplace(host.name, std::move(why)).second && uses_room(&host)) --room_;
}

bool Bystanders::may_defer(const std::vector<const HostPlan*>& busy) const {
  const auto stopping = static_cast<std::size_t>(
      std::ranges::count_if(plan_.hosts, [](const HostPlan& host) { return host.daemons[slurmd].stops(); }));
  const std::size_t all = deferred_ + busy.size();
  return plan_.leave_behind && !has_controller(busy) && (all == 0 || all < stopping) &&
         all <= std::max({std::size_t{1}, plan_.max_failed, stopping / hosts_for_each_deferred});
}

void Bystanders::defer(const HostPlan& host, std::string why) {
  if (left_.emplace(host.name, std::move(why)).second) ++deferred_;
}

}  // namespace confc::rollout
