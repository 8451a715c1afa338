#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/execute/operations/liveness.h"
#include "rollout/execute/operations/losses.h"
#include "rollout/execute/operations/node_health.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"
#include "rollout/observe/mismatch.h"

namespace confc::rollout {
namespace {

// A node that was up all along shows nothing new when it registers again, so it is given time to be rejected.
constexpr Milliseconds settling_time{2500};
constexpr std::size_t max_listed_mismatches = 10;

Problems mismatches_with(const HealthyState& expected, const Snapshot& live) {
  Problems problems;
  if (!expected.cluster) return problems;
  if (live.settings.hash == live::LiveSettings::Hash::different)
    problems.emplace_back("slurmctld has not taken the new files");
  const bool keeps = expected.cluster->flags.keep_partition_info;
  for (const std::string& line : live_mismatches(*expected.cluster, live)) {
    if (std::ranges::count(expected.mismatches, line) != 0) continue;
    problems.push_back(
        fmt::format("the change did not take effect: {}{}", line,
                    keeps && line.starts_with("partition ")
                        ? " (ReconfigFlags=KeepPartInfo keeps the old value; set it with scontrol too)"
                        : ""));
  }
  if (problems.size() <= max_listed_mismatches) return problems;
  const std::size_t more = problems.size() - max_listed_mismatches;
  problems.resize(max_listed_mismatches);
  problems.push_back(fmt::format("and {} more", more));
  return problems;
}

class HealthCheck {
 public:
  HealthCheck(Execution& run, const CheckHealth& check)
      : run_(run),
        expected_(*check.expected),
        wave_(check.wave),
        began_(run.hosts.now()),
        watched_(run.slurm.started) {
    watched_.insert(expected_.reloaded.begin(), expected_.reloaded.end());
  }

  Problems run() {
    std::string awaited = run_.poll(run_.plan.patience, [&] { return look_once(); });
    if (!awaited.empty() && !run_.interrupted()) {
      const bool only_nodes = !awaited_.empty() && awaited.ends_with(" to register");
      for (const std::string& node : std::exchange(awaited_, {}))
        run_.failures.add(expected_.nodes.at(node).host, "its node did not come back");
      // The others may yet show that the change is not to blame.
      if (only_nodes && run_.can_bear_failures())
        awaited = run_.poll(run_.plan.barrier, [&] { return look_once(); });
    }
    if (!awaited.empty() && !run_.interrupted()) {
      problems_.push_back(
          fmt::format("gave up after {} s of waiting for {}", run_.plan.patience.count(), awaited));
    }
    // On the way back, this is the last chance to name what was lost.
    if (run_.course == Course::back && !judged_ && !run_.head_lost()) warn_of_losses(run_);
    return problems_;
  }

 private:
  // Returns what is still awaited; nothing when the verdict is in.
  std::string look_once() {
    if (std::string silent = ask_systemd(suspects());
        !silent.empty() || !run_.can_bear_failures() || run_.head_lost())
      return silent;
    if (!controller_answers(run_)) return "the controller";
    const auto nodes = look(run_, Query::nodes);
    if (!nodes) return "the controller: " + nodes.error().cause;
    judge_nodes(*nodes);
    if (!run_.can_bear_failures()) return {};
    if (!awaited_.empty()) return fold_host_set(awaited_) + " to register";
    if (run_.slurm.reconfigured && run_.hosts.now() - began_ < settling_time)
      return "the nodes to read the files";
    if (std::string silent = ask_systemd(watched_); !silent.empty() || !run_.can_bear_failures())
      return silent;
    const auto state = look(run_, Query::state);
    if (!state) return "the controller: " + state.error().cause;
    judged_ = true;
    std::ranges::move(judge_jobs(run_, *state),
                      std::back_inserter(run_.course == Course::back ? run_.warnings : problems_));
    std::ranges::move(mismatches_with(expected_, *state), std::back_inserter(problems_));
    return {};
  }

  bool counts(const std::string& host) const {
    const bool left =
        run_.bystanders.contains(host) && (run_.course != Course::back || !was_changed(run_.state(host)));
    return !left && run_.role(host).wave <= wave_ && !std::ranges::binary_search(failed_, host);
  }

  // Notes the dead as failures. Returns what is awaited where systemd does not tell.
  std::string ask_systemd(std::set<Task> daemons) {
    failed_ = run_.failures.names();
    std::erase_if(daemons, [&](const Task& task) { return !counts(task.host); });
    const Liveness liveness = liveness_of(run_, daemons);
    explain_dead(run_, liveness.dead, expected_.logs);
    failed_ = run_.failures.names();
    // For a login host, a daemon that runs is all there is to see.
    for (const Task& task : daemons) {
      if (run_.role(task.host).nodes.empty()) run_.bystanders.vouch(run_.role(task.host));
    }
    return liveness.dead.empty() && !liveness.unknown.empty()
               ? "systemd on " + fold_host_set(liveness.unknown)
               : "";
  }

  // Asking every host at every look would cost more than the rollout.
  std::set<Task> suspects() const {
    std::set<Task> tasks{expected_.controller};
    for (const std::string& node : awaited_) tasks.insert(expected_.nodes.at(node));
    std::erase_if(tasks, [&](const Task& task) { return !watched_.contains(task); });
    return tasks;
  }

  // Whether the controller still shows the registration from before a restart.
  bool is_outdated(const LiveNode& live, const LiveNode* old, const Task& daemon) const {
    return old != nullptr && run_.slurm.started.contains(daemon) &&
           old->slurmd_started == live.slurmd_started && run_.hosts.now() - began_ < settling_time;
  }

  // What went wrong before we stopped anything is not this change's doing.
  bool was_out_of_use(const LiveNode* old) const {
    return old != nullptr && (old->down() || old->rejected()) &&
           !(expected_.mends && (old->rejected() || old->timed_out()));
  }

  void judge_nodes(const Snapshot& state) {
    std::vector<std::string> healable;
    awaited_.clear();
    for (const auto& [name, daemon] : expected_.nodes) {
      const LiveNode* old = run_.slurm.before ? run_.slurm.before->node(name) : nullptr;
      if (was_out_of_use(old) || !is_reachable(run_.state(daemon.host)) || !counts(daemon.host)) continue;
      const LiveNode* live = state.node(name);
      // Slurm does not list a cloud node that has been powered down meanwhile, up to some release.
      if (live == nullptr && old != nullptr && old->state.cloud) continue;
      const NodeHealth health =
          health_of(live, {.rejections = expected_.heals, .reboots = expected_.rebooting.contains(name)});
      if (health == NodeHealth::rejected) {
        run_.failures.add(daemon.host, printable(fmt::format("the controller rejects it: {}", live->reason)));
      } else if (health != NodeHealth::well || is_outdated(*live, old, daemon)) {
        awaited_.push_back(name);
        if (health == NodeHealth::healable) healable.push_back(name);
      } else if (run_.role(daemon.host).is_changed() && !live->down() && !live->powered_down() &&
                 live->responding()) {
        run_.bystanders.vouch(run_.role(daemon.host));
      }
    }
    heal(healable);
  }

  // Slurm may have written its own reason over somebody else's, whose node must stay drained.
  void heal(const std::vector<std::string>& nodes) {
    std::vector<Op> ops;
    std::vector<std::string> resumed;
    for (const std::string& name : nodes) {
      const auto theirs = run_.slurm.drained_by_others.find(name);
      if (theirs == run_.slurm.drained_by_others.end()) {
        resumed.push_back(name);
      } else {
        ops.push_back(
            attempt({"scontrol", "update", "NodeName=" + name, "State=DRAIN", "Reason=" + theirs->second}));
      }
    }
    for (const std::string& batch : in_batches(resumed))
      ops.push_back(attempt({"scontrol", "update", "NodeName=" + batch, "State=RESUME"}));
    if (!ops.empty()) run_.ask_head(std::move(ops));
  }

  Execution& run_;
  const HealthyState& expected_;
  std::size_t wave_;
  Milliseconds began_;
  std::set<Task> watched_;
  std::vector<std::string> awaited_;
  std::vector<std::string> failed_;
  Problems problems_;
  bool judged_ = false;
};

}  // namespace

Problems perform(Execution& run, const CheckHealth& check, Tasks /*tasks*/) {
  return HealthCheck(run, check).run();
}

Problems perform(Execution& run, const PostMortem& check, Tasks /*tasks*/) {
  const Liveness liveness = liveness_of(run, run.slurm.started);
  explain_dead(run, liveness.dead, check.logs);
  for (const std::string& host : liveness.unknown)
    run.failures.add(host, "systemd does not tell whether its daemons run");
  warn_of_losses(run);
  return {};
}

}  // namespace confc::rollout
