#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

Op delete_reservation(std::string_view name) {
  return attempt({"scontrol", "delete", fmt::format("ReservationName={}", name)});
}

// MAINT lets it overlap other reservations, whose jobs then wait too. An earlier run may have left its own.
void add_reservation(std::vector<Op>& ops, std::string_view name, const std::string& nodes,
                     Seconds duration) {
  ops.push_back(delete_reservation(name));
  ops.push_back({Verb::run,
                 {"scontrol", "create", "reservation", fmt::format("ReservationName={}", name), "Users=root",
                  "StartTime=now", fmt::format("Duration={}", duration.count() / 60 + 1),
                  "Flags=MAINT,IGNORE_JOBS", "Nodes=" + nodes}});
}

// The watchdog learns how to reopen before anything is closed.
std::vector<Op> begin_holding(Execution& run) {
  run.holding = true;
  return {{Verb::owe, (run.committed ? run.way_on : run.way_back).commands}};
}

Problems close_for_drain(Execution& run, const Drain& drain) {
  const auto live = look_patiently(run, Query::nodes);
  if (!live) return {live.error().cause};
  std::vector<std::string> drained;
  std::vector<std::string> reserved;
  for (const std::string& name : drain.nodes) {
    const LiveNode* node = live->node(name);
    // Slurm ends the job of a node that is drained while it powers up, and one that is off may begin to at
    // any moment. Some releases do not list such a node.
    if (node == nullptr || node->powered_down() || node->state.rebooting) {
      reserved.push_back(name);
    } else if (!node->state.drain && !node->down()) {
      drained.push_back(name);
    }
  }
  std::vector<Op> ops = begin_holding(run);
  for (const auto& [name, state] : drain.partitions)
    ops.push_back(scontrol_update("PartitionName=" + name, state));
  for (const std::string& batch : in_batches(drained)) {
    ops.push_back(scontrol_update("NodeName=" + batch, "DRAIN"));
    ops.back().words.push_back(fmt::format("Reason={}{}", drain_reason, run.run.id));
  }
  if (!reserved.empty())
    add_reservation(ops, drain_reservation, fold_host_set(reserved), drain.limit + std::chrono::hours{1});
  run.command({{run.head(), std::move(ops)}}, run.plan.barrier);
  return {};
}

// What is still closed, as the commands that reopen it.
std::vector<Op> pending_reopens(const ReleaseHolds& release, const Snapshot& live) {
  std::vector<Op> ops;
  for (const auto& [name, state] : release.partitions) {
    const LivePartition* partition = live.partition(name);
    if (partition != nullptr && partition->state() != state)
      ops.push_back(scontrol_update("PartitionName=" + name, state));
  }
  for (const LiveReservation& reservation : live.reservations) {
    if (!is_own_reservation(reservation.name)) continue;
    ops.push_back(delete_reservation(reservation.name));
    ops.back().may_fail = false;
  }
  std::vector<std::string> nodes = release.nodes;
  std::erase_if(nodes, [&](const std::string& name) {
    return live.node(name) == nullptr || !drained_by_us(*live.node(name));
  });
  // Last, because Slurm refuses it for a node that has registered as invalid.
  for (const std::string& batch : in_batches(nodes))
    ops.push_back(scontrol_update("NodeName=" + batch, "UNDRAIN"));
  return ops;
}

}  // namespace

Problems perform(Execution& run, const Drain& drain, Tasks /*tasks*/) {
  if (Problems problems = close_for_drain(run, drain); !problems.empty() || !run.failures.empty())
    return problems;
  Problems problems;
  const std::string left = run.poll(drain.limit, [&]() -> std::string {
    const auto live = look(run, Query::state);
    // A busy controller may miss a question during a wait of hours. A lost connection ends the wait.
    if (!live && !run.head_lost()) return "the controller";
    if (!live) {
      problems = {"the controller does not answer: " + live.error().cause};
      return {};
    }
    std::vector<JobRisk> risks = jobs_at_risk(drain.hazards, *live);
    std::erase_if(risks, [](const JobRisk& risk) { return !risk.can_drain; });
    return risks.empty() ? "" : name_jobs(risks);
  });
  if (!left.empty() && !run.interrupted())
    problems.push_back("--drain-timeout ran out while waiting for " + left);
  return problems;
}

Problems perform(Execution& run, const Hold& hold, Tasks /*tasks*/) {
  // Without a check to follow, nothing is gained by closing more.
  if (run.course == Course::pressing_on) return {};
  std::vector<Op> ops = begin_holding(run);
  if (!hold.nodes.empty()) add_reservation(ops, hold_reservation, hold.nodes, hold.duration);
  for (const std::string& name : hold.partitions)
    ops.push_back(scontrol_update("PartitionName=" + name, "INACTIVE"));
  const bool placed = run.command({{run.head(), std::move(ops)}}, run.plan.barrier).front().ok();
  run.slurm.reserved = run.slurm.reserved || (placed && !hold.nodes.empty());
  return {};
}

Problems perform(Execution& run, const ReleaseHolds& release, Tasks /*tasks*/) {
  ReleaseHolds all = release;
  for (const auto& [name, state] : run.slurm.closed_partitions) {
    const LivePartition* old =
        run.course == Course::back && run.slurm.before ? run.slurm.before->partition(name) : nullptr;
    all.partitions.emplace(name, old != nullptr ? old->state() : state);
  }
  if (!all.thorough && all.partitions.empty()) {
    const Reply reply = run.ask_head({delete_reservation(hold_reservation)});
    run.holding = !reply.ok() || reply.answers[0].status != 0;
    if (!run.holding) return {};
  }
  std::string problem;
  run.poll(std::min(run.plan.patience, Seconds{30}), [&]() -> std::string {
    const auto live = look(run, Query::layout);
    problem = live ? run.ask_head(pending_reopens(all, *live)).problem : live.error().cause;
    return problem.empty() || run.head_lost() ? "" : "the controller";
  });
  if (!problem.empty()) return {"cannot reopen the partitions and nodes: " + problem};
  run.holding = false;
  return {};
}

}  // namespace confc::rollout
