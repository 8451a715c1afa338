#include "rollout/execute/progress.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/execute/record.h"

namespace confc::rollout {

Progress::Progress(const Plan& of, Hosts& on, Observer& by, const Operator& who)
    : plan(of),
      hosts(on),
      observer(by),
      run(open_run(of, who)),
      nonce(remote::random_word()),
      began(on.now()) {
  for (const HostPlan& host : plan.hosts) host_plans.emplace(host.name, &host);
  for (const bool forward : {false, true}) {
    for (const Step& step : forward ? plan.steps : plan.undo) {
      if (step.action != Step::Action::start) continue;
      for (const Task& task : step.tasks) starts_[forward ? 1 : 0][task.host].push_back(task.unit);
    }
  }
}

std::vector<Reply> Progress::exchange(const std::vector<Order>& orders, Seconds limit) {
  std::vector<Reply> replies = hosts.exchange(orders, limit);
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (!replies[i].connected()) lost.emplace(orders[i].host, replies[i].problem);
  }
  return replies;
}

std::vector<Reply> Progress::command(const std::vector<Order>& orders, Seconds limit) {
  std::vector<Reply> replies = exchange(orders, limit);
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (replies[i].ok()) continue;
    if (replies[i].connected()) {
      failures.add(orders[i].host, replies[i].problem);
      if (undoing) stuck.insert(orders[i].host);
    } else if (!committed && !undoing) {
      failures.add(orders[i].host, "the connection was lost: " + replies[i].problem);
    }
  }
  return replies;
}

std::string Progress::poll(Seconds limit, const std::function<std::string()>& look) {
  const Milliseconds start = hosts.now();
  for (;;) {
    const Milliseconds asked = hosts.now();
    std::string awaited = look();
    const Milliseconds waited = hosts.now() - start;
    cut_short = !awaited.empty() && interrupted();
    if (awaited.empty() || waited >= limit || cut_short) return awaited;
    observer.waiting(awaited);
    // A controller that takes long to answer is not asked again at once.
    hosts.pause(std::clamp(waited / 8 + (hosts.now() - asked), Milliseconds{100}, Milliseconds{5000}));
  }
}

std::vector<Op> Progress::arm(const std::string& host) const {
  const HostPlan& role = *host_plans.at(host);
  const bool forward = committed && !undoing;
  // The controller comes first, and a backup last.
  const int delay = role.role == Role::controller ? 0 : role.role == Role::backup ? 6 : 2;
  Op op{Verb::arm, {committed ? "keep" : "back", std::to_string(delay)}};
  const auto& starts = starts_[forward ? 1 : 0];
  if (const auto units = starts.find(host); units != starts.end()) {
    for (const std::string& unit : units->second) {
      if (forward || disturbed.contains({host, unit})) op.words.push_back(unit);
    }
  }
  if (host != plan.site.head || !plan.intent.options.ask_slurm) return {op};
  return {op, debts()};
}

Op Progress::debts() const {
  const bool forward = committed && !undoing;
  const Ending& end = forward ? plan.new_ending : plan.old_ending;
  Op op{Verb::owe};
  if (committed && !end.takeover.empty() && plan.has_step(Step::Action::await_controller)) {
    op.words.push_back("takeover " + end.takeover);
  }
  if (forward ? plan.has_step(Step::Action::reconfigure) : reconfigured) op.words.emplace_back("reconfigure");
  if (!held) return op;
  for (const auto& [name, state] : end.partition_states) {
    op.words.push_back(fmt::format("update PartitionName={} State={}", name, state));
  }
  std::vector<std::string> nodes;
  std::ranges::set_difference(drained, end.stay_drained, std::back_inserter(nodes));
  for (const std::string& batch : in_batches(nodes))
    op.words.push_back(fmt::format("update NodeName={} State=UNDRAIN", batch));
  return op;
}

std::vector<std::string> in_batches(const std::vector<std::string>& nodes) {
  constexpr std::size_t batch_size = 1000;
  std::vector<std::string> batches;
  for (std::size_t first = 0; first < nodes.size(); first += batch_size) {
    const auto batch = std::span(nodes).subspan(first, std::min(batch_size, nodes.size() - first));
    batches.push_back(fold_host_set({batch.begin(), batch.end()}));
  }
  return batches;
}

}  // namespace confc::rollout
