#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/execute/actions.h"
#include "rollout/execute/health.h"
#include "rollout/observe/mismatch.h"
#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

// A node that was up all along shows nothing new when it registers again, so it is given time to be rejected.
constexpr Milliseconds settling_time{2500};
constexpr std::size_t max_listed_problems = 10;

// `systemctl is-active` would not do: it calls a daemon that crashes again and again under Restart=
// "activating", and in systemd 219 a dead one "unknown" unless its unit is enabled.
bool shows_dead(std::string_view properties) {
  return icontains(properties, "=failed") || icontains(properties, "=inactive") ||
         icontains(properties, "=auto-restart");
}

// `systemctl start` succeeds for a daemon that dies a moment later. Returns whether all still run.
bool still_running(Progress& progress, const std::set<Task>& daemons) {
  std::vector<Order> orders;
  for (const Task& task : daemons) {
    if (orders.empty() || orders.back().host != task.host) orders.push_back({task.host});
    orders.back().ops.push_back(attempt({"systemctl", "show", "-p", "ActiveState,SubState", task.unit}));
  }
  const std::vector<Reply> replies = progress.exchange(orders, progress.plan.barrier);
  std::vector<Task> dead;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    for (std::size_t k = 0; k < replies[i].answers.size(); ++k) {
      if (shows_dead(replies[i].answers[k].text))
        dead.push_back({orders[i].host, orders[i].ops[k].words.back()});
    }
  }
  explain_dead(progress, dead);
  return dead.empty();
}

bool controller_answers(Progress& progress) {
  const Reply ping =
      progress.exchange({{progress.plan.site.head, {ping_op()}}}, progress.plan.barrier).front();
  return ping.ok() && !live::read_ping(ping.answers[0].text).empty();
}

class HealthCheck {
 public:
  explicit HealthCheck(Progress& progress) : progress_(progress), began_(progress.hosts.now()) {
    for (const HostPlan& host : progress.plan.hosts) {
      for (const std::string& node : host.nodes) hosts_.emplace(node, &host);
    }
    watched_ = progress.started;
    if (!progress.undoing) watched_.insert(progress.exposed.begin(), progress.exposed.end());
  }

  Problems run() {
    const std::string awaited = progress_.poll(progress_.plan.patience, [&] { return look(); });
    if (!awaited.empty() && !progress_.interrupted()) {
      problems_.push_back(
          fmt::format("gave up after {} s of waiting for {}", progress_.plan.patience.count(), awaited));
      for (const std::string& node : awaited_)
        progress_.failures.add(hosts_.at(node)->name, "its node did not come back");
    }
    return problems_;
  }

 private:
  // Returns what is still awaited; nothing when the verdict is in.
  std::string look() {
    if (!still_running(progress_, suspects()) || progress_.head_lost()) return {};
    if (!controller_answers(progress_)) return "the controller";
    const auto nodes =
        read_slurm(progress_.hosts, progress_.plan.site.head, Query::nodes, progress_.plan.barrier);
    if (!nodes) return "the controller: " + nodes.error().cause;
    judge_nodes(*nodes);
    if (!progress_.failures.empty()) return {};
    if (!awaited_.empty()) return fold_host_set(awaited_) + " to register";
    if (progress_.reconfigured && progress_.hosts.now() - began_ < settling_time)
      return "the nodes to read the files";
    if (!still_running(progress_, watched_)) return {};
    const auto state =
        read_slurm(progress_.hosts, progress_.plan.site.head, Query::state, progress_.plan.barrier);
    if (!state) return "the controller: " + state.error().cause;
    judge_rest(*state);
    return {};
  }

  // Asking every host at every look would cost more than the rollout.
  std::set<Task> suspects() const {
    std::set<Task> tasks;
    const auto add = [&](const HostPlan& host, Daemon daemon) {
      if (const Task task{host.name, host.units[daemon]}; watched_.contains(task)) tasks.insert(task);
    };
    add(*progress_.host_plans.at(progress_.plan.site.head), slurmctld);
    for (const std::string& node : awaited_) add(*hosts_.at(node), slurmd);
    return tasks;
  }

  // Whether the controller still shows the registration from before a restart.
  bool is_outdated(const LiveNode& live, const HostPlan& host) const {
    const LiveNode* old = progress_.snapshot ? progress_.snapshot->node(live.name) : nullptr;
    return old != nullptr && progress_.started.contains({host.name, host.units[slurmd]}) &&
           old->slurmd_started == live.slurmd_started && progress_.hosts.now() - began_ < settling_time;
  }

  void judge_nodes(const Snapshot& state) {
    const Ending& ending = progress_.ending();
    std::vector<std::string> healable;
    std::vector<Op> ops;
    awaited_.clear();
    for (const std::string& name : ending.up_nodes) {
      const HostPlan& host = *hosts_.at(name);
      const LiveNode* old = progress_.snapshot ? progress_.snapshot->node(name) : nullptr;
      // What went wrong before we stopped anything is not this change's doing.
      const bool was_out =
          old != nullptr && (old->down() || old->rejected()) &&
          !(progress_.plan.new_ending.heals && (old->rejected() || old->reason == "Not responding"));
      if (was_out || progress_.lost.contains(host.name)) continue;
      const LiveNode* live = state.node(name);
      // Slurm does not list a cloud node that has been powered down meanwhile, up to some release.
      if (live == nullptr && old != nullptr && old->state.cloud) continue;
      const NodeHealth health = health_of(live, ending.heals);
      if (health == NodeHealth::rejected) {
        progress_.failures.add(host.name,
                               printable(fmt::format("the controller rejects it: {}", live->reason)));
      } else if (health != NodeHealth::well || is_outdated(*live, host)) {
        awaited_.push_back(name);
        if (health != NodeHealth::healable) continue;
        if (old != nullptr && drained_by_hand(*old)) {
          ops.push_back(attempt({"scontrol", "update", "NodeName=" + name, "State=DRAIN",
                                 fmt::format("Reason={}", old->reason)}));
        } else {
          healable.push_back(name);
        }
      }
    }
    for (const std::string& batch : in_batches(healable))
      ops.push_back(attempt({"scontrol", "update", "NodeName=" + batch, "State=RESUME"}));
    if (!ops.empty())
      progress_.exchange({{progress_.plan.site.head, std::move(ops)}}, progress_.plan.barrier);
  }

  void judge_rest(const Snapshot& state) {
    if (progress_.snapshot) {
      const auto memory = progress_.plan.after.config->number("MinJobAge");
      const bool forgetful =
          memory != 0 && progress_.hosts.now() - progress_.snapshot_time >= Seconds{memory};
      problems_ = lost_jobs(*progress_.snapshot, state, progress_.forfeited, forgetful);
    }
    if (progress_.undoing) {
      progress_.casualties = std::exchange(problems_, {});
      return;
    }
    if (progress_.plan.method != Method::catch_up) {
      if (state.settings.value("HASH_VAL").starts_with("Different"))
        problems_.emplace_back("slurmctld has not taken the new files");
      const bool keeps = progress_.plan.after.config->option("ReconfigFlags", "KeepPartInfo").has_value();
      for (const std::string& line : live_mismatches(progress_.plan.after, state)) {
        if (std::ranges::count(progress_.plan.old_mismatches, line) != 0) continue;
        problems_.push_back(
            fmt::format("the change did not take effect: {}{}", line,
                        keeps && line.starts_with("partition ")
                            ? " (ReconfigFlags=KeepPartInfo keeps the old value; set it with scontrol too)"
                            : ""));
      }
    }
    if (problems_.size() <= max_listed_problems) return;
    const std::size_t more = problems_.size() - max_listed_problems;
    problems_.resize(max_listed_problems);
    problems_.push_back(fmt::format("and {} more", more));
  }

  Progress& progress_;
  Milliseconds began_;
  std::unordered_map<std::string, const HostPlan*> hosts_;  // by node
  std::set<Task> watched_;
  std::vector<std::string> awaited_;
  Problems problems_;
};

}  // namespace

Problems await_controller(Progress& progress, const Step& step) {
  const Plan& plan = progress.plan;
  const std::string& takeover = progress.ending().takeover;
  const Seconds standby{takeover.empty() ? 0 : plan.after.config->number("SlurmctldTimeout")};
  const std::string awaited = progress.poll(plan.patience + standby, [&]() -> std::string {
    if (!still_running(progress, {step.tasks.front()}) || progress.head_lost()) return {};
    if (!controller_answers(progress)) return "slurmctld to answer";
    std::vector<Op> ops{{Verb::run, {"scontrol", "show", "partitions"}}};
    // A command that meets a backup still on standby sleeps for half of SlurmctldTimeout before it asks
    // again.
    if (!takeover.empty()) {
      ops = {attempt({"scontrol", "takeover", takeover}),
             {Verb::run, {"timeout", "3", "scontrol", "show", "partitions"}}};
    }
    return progress.exchange({{plan.site.head, std::move(ops)}}, plan.barrier).front().ok()
               ? ""
               : "slurmctld to take charge";
  });
  if (!awaited.empty() && !progress.interrupted()) {
    progress.failures.add(step.tasks.front().host, "gave up waiting for " + awaited);
  }
  return {};
}

Problems reconfigure(Progress& progress) {
  if (!progress.undoing) {
    for (const Step& step : progress.plan.undo) {
      if (step.action != Step::Action::start) continue;
      for (const Task& task : step.tasks) {
        // One that is stopped now is either on its way out or not started yet.
        if (progress.disturbed.insert(task).second) progress.exposed.insert(task);
      }
    }
  }
  progress.reconfigured = true;
  const std::string& head = progress.plan.site.head;
  const Reply reply =
      progress.exchange({{head, {{Verb::run, {"scontrol", "reconfigure"}}}}}, progress.plan.barrier).front();
  // It can time out and still take effect, which the health check will show.
  if (reply.state != Reply::State::failed || icontains(reply.problem, "timed out")) return {};
  still_running(progress, {{head, progress.host_plans.at(head)->units[slurmctld]}});
  return {"scontrol reconfigure failed: " + reply.problem};
}

Problems check_health(Progress& progress) { return HealthCheck(progress).run(); }

}  // namespace confc::rollout
