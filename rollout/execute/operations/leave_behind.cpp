#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

// The fleet is held meanwhile, so a host that has failed once gets little time.
constexpr Seconds revival_limit{15};
constexpr std::size_t longest_reason = 200;

void restore_old_files(Execution& run, const std::vector<std::string>& hosts) {
  std::vector<Order> orders;
  for (const std::string& host : hosts) orders.push_back({host, {{Verb::restore}}});
  const std::vector<Reply> replies = run.exchange(orders, revival_limit);
  for (std::size_t i = 0; i < orders.size(); ++i)
    run.note(orders[i].host, replies[i].ok() ? HostEvent::restore : HostEvent::fail_to_undo);
}

// Returns the hosts on which slurmd does not run afterwards.
std::vector<std::string> start_slurmd(Execution& run, const std::vector<std::string>& hosts) {
  if (hosts.empty()) return {};
  std::vector<Order> starts;
  std::vector<Order> looks;
  for (const std::string& host : hosts) {
    const std::string& unit = run.role(host).daemons[slurmd].unit;
    starts.push_back({host, {{Verb::start, {unit}}}});
    looks.push_back({host, {attempt({"systemctl", "show", "-p", "ActiveState,SubState", unit})}});
  }
  run.exchange(starts, revival_limit);
  run.hosts.pause(Seconds{1});
  const std::vector<Reply> replies = run.exchange(looks, revival_limit);
  std::vector<std::string> dead;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    if (!replies[i].ok() || !icontains(replies[i].answers[0].text, "SubState=running"))
      dead.push_back(hosts[i]);
  }
  return dead;
}

// Their jobs live only as long as a slurmd answers for them, on whichever files.
std::vector<std::string> revive(Execution& run, const std::vector<std::string>& hosts) {
  std::vector<std::string> unswitched;
  std::vector<std::string> stopped;
  for (const std::string& host : hosts) {
    const HostState state = run.state(host);
    const DaemonPlan& daemon = run.role(host).daemons[slurmd];
    if (state == HostState::staged || state == HostState::changing) unswitched.push_back(host);
    if (is_reachable(state) && was_changed(state) && (daemon.runs || daemon.should_run))
      stopped.push_back(host);
  }
  restore_old_files(run, unswitched);
  std::vector<std::string> dead = start_slurmd(run, stopped);
  // In a shared folder, the old files would come back for all.
  if (!run.followers.empty()) return dead;
  const auto on_new_files = std::ranges::partition(dead, [&](const std::string& host) {
    return run.state(host) != HostState::committed || !run.role(host).changes_files();
  });
  const std::vector<std::string> second_try(on_new_files.begin(), on_new_files.end());
  dead.erase(on_new_files.begin(), dead.end());
  restore_old_files(run, second_try);
  std::ranges::move(start_slurmd(run, second_try), std::back_inserter(dead));
  return dead;
}

bool has_jobs_in_danger(const Execution& run, const std::string& host, const Snapshot& live, bool dead) {
  return std::ranges::any_of(run.role(host).nodes, [&](const std::string& name) {
    const LiveNode* node = live.node(name);
    if (node == nullptr) return false;
    // A node that has not registered since the restart may show nothing of its jobs.
    const LiveNode* known = node->state.unknown && run.slurm.before ? run.slurm.before->node(name) : node;
    return known != nullptr && known->state.busy && (dead || !node->responding());
  });
}

std::vector<Op> drains_for(const Execution& run, const std::vector<std::string>& hosts,
                           const Snapshot& live) {
  std::vector<Op> ops;
  for (const std::string& host : hosts) {
    for (const std::string& name : run.role(host).nodes) {
      const LiveNode* node = live.node(name);
      // A drain would end the job of a node that powers up.
      if (node == nullptr || node->powered_down() || node->rejected() || node->state.future ||
          (drained_by_hand(*node) && !drained_by_a_script(*node)))
        continue;
      std::string why = run.bystanders.left().at(host).substr(0, longest_reason);
      std::erase_if(why, [](char c) { return c == '"' || c < ' '; });
      ops.push_back(scontrol_update("NodeName=" + name, "DRAIN"));
      ops.back().words.push_back(
          fmt::format("Reason={}{} left it behind: {}", drain_reason, run.run.id, why));
    }
  }
  return ops;
}

}  // namespace

Problems perform(Execution& run, const LeaveBehind& /*leave*/, Tasks tasks) {
  std::vector<std::string> hosts;
  for (const Task& task : tasks) hosts.push_back(task.host);
  const std::vector<std::string> dead = revive(run, hosts);
  if (run.head_lost()) return {};
  Result<Snapshot> live;
  std::vector<std::string> endangered;
  run.poll(revival_limit, [&]() -> std::string {
    live = look_patiently(run, Query::nodes);
    endangered.clear();
    bool may_register = false;
    for (const std::string& host : hosts) {
      const bool hopeless = run.state(host) == HostState::lost || std::ranges::count(dead, host) != 0;
      if (!live || !has_jobs_in_danger(run, host, *live, hopeless)) continue;
      endangered.push_back(host);
      may_register = may_register || !hopeless;
    }
    return may_register ? "them to register" : "";
  });
  if (!live) return {live.error().cause};
  for (const std::string& host : endangered)
    run.endangered.add(host, "its slurmd does not answer, so Slurm will end its jobs after SlurmdTimeout");
  run.holding = true;
  const Reply reply = run.ask_head(drains_for(run, hosts, *live));
  return reply.ok() ? Problems{} : Problems{"cannot drain the hosts that failed: " + reply.problem};
}

}  // namespace confc::rollout
