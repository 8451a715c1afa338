#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>

#include "rollout/plan/plan.h"

namespace confc::rollout {

// Tells the change's fault from a host's own. A host that fails where another of its kind has succeeded is
// left behind, as long as there are few of them.
class Bystanders {
 public:
  explicit Bystanders(const Plan& plan);

  // The host did its part in the action under way, unless it turns up among that action's failures.
  void vouch(const HostPlan& host) { passed_.insert(&host); }
  // Ends an action. What it has shown of each kind holds for the same action in later waves.
  void settle(std::string_view action, const std::unordered_set<std::string>& failed);

  bool has_room_for(const std::vector<const HostPlan*>& failed) const;
  bool kind_succeeded(std::string_view action, const HostPlan& host) const;
  void leave(const HostPlan& host, std::string why);

  // Hosts that are merely busy use up none of the room, but have a limit of their own.
  bool may_defer(const std::vector<const HostPlan*>& busy) const;
  void defer(const HostPlan& host, std::string why);

  bool contains(const std::string& host) const { return left_.contains(host); }
  const std::map<std::string, std::string>& left() const { return left_; }  // by host, why

 private:
  const Plan& plan_;
  std::size_t room_;
  std::size_t deferred_ = 0;
  std::unordered_set<const HostPlan*> passed_;
  std::set<std::pair<std::string_view, std::size_t>> succeeded_;  // action and kind
  std::map<std::string, std::string> left_;
};

}  // namespace confc::rollout
