#include "rollout/execute/execution.h"

#include <algorithm>
#include <utility>

#include "rollout/execute/record.h"

namespace confc::rollout {

void Outage::stopped(Milliseconds time) {
  if (!stopped_at_) stopped_at_ = time;
  started_at_.reset();
}

void Outage::started(Milliseconds time) {
  if (!stopped_at_) return;
  total_ += time - *std::exchange(stopped_at_, std::nullopt);
  started_at_ = time;
}

void Outage::answered(Milliseconds time) {
  if (started_at_) total_ += time - *std::exchange(started_at_, std::nullopt);
}

Execution::Execution(const Plan& of, Hosts& on, Observer& by, const Operator& who)
    : plan(of),
      hosts(on),
      observer(by),
      run(open_run(of, who)),
      nonce(remote::random_word()),
      began(on.now()),
      way_on(recovery_of(actions_of(of.waves))),
      bystanders(of) {
  if (plan.accounts.edit) accounts.not_new = plan.accounts.edit->scope;
  for (const HostPlan& host : plan.hosts) members_.emplace(host.name, Member{&host});
}

void Execution::note(const std::string& host, HostEvent event) {
  Member& member = members_.at(host);
  member.state = state_after(member.state, event);
  member.kept_new_files = member.kept_new_files || member.state == HostState::committed;
}

std::optional<std::vector<const HostPlan*>> Execution::dispensable(
    const std::vector<std::string>& names) const {
  std::vector<const HostPlan*> found;
  for (const std::string& name : names) {
    const bool may_write_for_others =
        !followers.empty() && !followers.contains(name) && role(name).changes_files();
    if (may_write_for_others && !members_.at(name).kept_new_files) return std::nullopt;
    found.push_back(&role(name));
  }
  return found;
}

bool Execution::can_bear_failures() const {
  if (failures.empty()) return true;
  const auto failed = dispensable(failures.names());
  return course == Course::forward && failed && bystanders.has_room_for(*failed);
}

std::vector<Reply> Execution::exchange(const std::vector<Order>& orders, Seconds limit) {
  std::vector<Reply> replies = hosts.exchange(orders, limit);
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (replies[i].connected() || !is_reachable(state(orders[i].host))) continue;
    note(orders[i].host, HostEvent::lose);
    members_.at(orders[i].host).problem = replies[i].problem;
  }
  return replies;
}

std::vector<Reply> Execution::command(const std::vector<Order>& orders, Seconds limit) {
  std::vector<Reply> replies = exchange(orders, limit);
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (replies[i].ok()) {
      bystanders.vouch(role(orders[i].host));
    } else if (replies[i].connected()) {
      failures.add(orders[i].host, replies[i].problem);
      if (course == Course::back) note(orders[i].host, HostEvent::fail_to_undo);
    } else if (course == Course::forward && !members_.at(orders[i].host).kept_new_files) {
      failures.add(orders[i].host, "the connection was lost: " + replies[i].problem);
    }
  }
  return replies;
}

std::string Execution::poll(Seconds limit, const std::function<std::string()>& look) {
  const Milliseconds start = hosts.now();
  for (;;) {
    const Milliseconds asked = hosts.now();
    std::string awaited = look();
    const Milliseconds waited = hosts.now() - start;
    if (awaited.empty() || waited >= limit || interrupted()) return awaited;
    observer.waiting(awaited);
    // A controller that takes long to answer is not asked again at once.
    hosts.pause(std::clamp(waited / 8 + (hosts.now() - asked), Milliseconds{100}, Milliseconds{5000}));
  }
}

std::vector<Op> Execution::arm(const std::string& host, bool keep) const {
  const Recovery& recovery = keep && course != Course::back ? way_on : way_back;
  // The controller comes first, and a backup last.
  const int delay = role(host).role == Role::controller ? 0 : role(host).role == Role::backup ? 6 : 2;
  std::vector<Op> ops{{Verb::arm, {keep ? "keep" : "back", std::to_string(delay)}}};
  if (const auto units = recovery.units.find(host); units != recovery.units.end())
    ops[0].words.insert(ops[0].words.end(), units->second.begin(), units->second.end());
  if (host == head()) ops.push_back({Verb::owe, recovery.commands});
  return ops;
}

}  // namespace confc::rollout
