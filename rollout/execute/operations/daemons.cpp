#include <algorithm>

#include "compiler/source/text.h"
#include "rollout/execute/operations/liveness.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

// One order for each host, since a host may have both slurmd and sackd.
std::vector<Order> orders_for(Tasks tasks, Verb verb) {
  std::vector<Order> orders;
  for (const Task& task : tasks) {
    if (orders.empty() || orders.back().host != task.host) orders.push_back({task.host});
    orders.back().ops.push_back({verb, {task.unit}});
  }
  return orders;
}

bool has_died(Execution& run, const Task& daemon, const LogFiles& logs) {
  const std::vector<Task> dead = liveness_of(run, {daemon}).dead;
  explain_dead(run, dead, logs);
  return !dead.empty();
}

}  // namespace

Problems perform(Execution& run, const StopDaemons& stop, Tasks tasks) {
  if (stop.in_charge) run.outage.stopped(run.hosts.now());
  for (const Task& task : tasks) run.slurm.started.erase(task);
  std::vector<Order> orders = orders_for(tasks, Verb::stop);
  for (Order& order : orders) {
    if (stop.hurries) order.if_slow = Op{Verb::hurry, order.ops.front().words};
    for (Op& op : order.ops) {
      if (stop.in_charge || run.slurm.busy.contains({order.host, op.words.front()}))
        op.words.emplace_back("gently");
    }
    run.note(order.host, HostEvent::change);
    const std::vector<Op> arm = run.arm(order.host, false);
    order.ops.insert(order.ops.begin(), arm.begin(), arm.end());
  }
  run.command(orders, run.plan.barrier);
  return {};
}

Problems perform(Execution& run, const StartDaemons& start, Tasks tasks) {
  run.slurm.started.insert(tasks.begin(), tasks.end());
  run.command(orders_for(tasks, Verb::start), run.plan.barrier);
  if (start.in_charge) run.outage.started(run.hosts.now());
  if (!start.logs) return {};
  const std::vector<std::string> failed = run.failures.names();
  std::vector<Task> dead;
  std::ranges::copy_if(tasks, std::back_inserter(dead),
                       [&](const Task& task) { return std::ranges::binary_search(failed, task.host); });
  explain_dead(run, dead, *start.logs);
  return {};
}

Problems perform(Execution& run, const AwaitController& await, Tasks tasks) {
  const std::string awaited = run.poll(await.limit, [&]() -> std::string {
    if (has_died(run, tasks.front(), await.logs) || run.head_lost()) return {};
    if (!controller_answers(run)) return "slurmctld to answer";
    std::vector<Op> ops{{Verb::run, {"scontrol", "show", "partitions"}}};
    // A command that meets a backup still on standby sleeps for half of SlurmctldTimeout before it asks
    // again.
    if (!await.takeover.empty()) {
      ops = {attempt({"scontrol", "takeover", await.takeover}),
             {Verb::run, {"timeout", "3", "scontrol", "show", "partitions"}}};
    }
    return run.ask_head(std::move(ops)).ok() ? "" : "slurmctld to take charge";
  });
  run.outage.answered(run.hosts.now());
  if (!awaited.empty() && !run.interrupted())
    run.failures.add(tasks.front().host, "gave up waiting for " + awaited);
  return {};
}

Problems perform(Execution& run, const Reconfigure& reconfigure, Tasks /*tasks*/) {
  run.slurm.reconfigured = true;
  const Reply reply = run.ask_head({{Verb::run, {"scontrol", "reconfigure"}}});
  // It can time out and still take effect, which the health check will show.
  if (reply.state != Reply::State::failed || icontains(reply.problem, "timed out")) return {};
  has_died(run, reconfigure.controller, reconfigure.logs);
  return {"scontrol reconfigure failed: " + reply.problem};
}

}  // namespace confc::rollout
