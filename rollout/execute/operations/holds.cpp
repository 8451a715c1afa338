#include <algorithm>
#include <utility>

#include "compiler/source/text.h"
#include "rollout/execute/operations/closing.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

// What is still closed, as the commands that reopen it.
std::vector<Op> pending_reopens(const Execution& run, const ReleaseHolds& release, const Snapshot& live) {
  std::vector<Op> ops;
  const auto& drained_as = run.slurm.drained_as;
  for (const auto& [name, state] : release.partitions) {
    const LivePartition* partition = live.partition(name);
    if (partition == nullptr || partition->state() == state) continue;
    if (!drained_as || (drained_as->contains(name) && drained_as->at(name) == partition->state()))
      ops.push_back(scontrol_update("PartitionName=" + name, state));
  }
  for (const LiveReservation& reservation : live.reservations) {
    if (!is_own_reservation(reservation.name) || run.slurm.spared_reservations.contains(reservation.name))
      continue;
    ops.push_back(delete_reservation(reservation.name));
    ops.back().may_fail = false;
  }
  std::vector<std::string> nodes = release.nodes;
  std::erase_if(nodes, [&](const std::string& name) {
    return live.node(name) == nullptr || !drained_by_us(*live.node(name));
  });
  std::ranges::copy_if(release.spoilt, std::back_inserter(nodes), [&](const std::string& name) {
    return live.node(name) != nullptr && drained_by_a_script(*live.node(name));
  });
  // Last, because Slurm refuses it for a node that has registered as invalid.
  for (const std::string& batch : in_batches(nodes))
    ops.push_back(scontrol_update("NodeName=" + batch, "UNDRAIN"));
  return ops;
}

// What Slurm has drained and held because a script of the new files failed.
std::vector<Op> pending_amends(const Snapshot& before, const Snapshot& live) {
  std::vector<std::string> nodes;
  for (const auto& [name, node] : live.nodes) {
    const LiveNode* old = before.node(name);
    if (drained_by_a_script(node) && (old == nullptr || !old->state.drain || drained_by_us(*old)))
      nodes.push_back(name);
  }
  const auto launch_failed = [](const LiveJob& job) {
    return job.pending() && icontains(job.reason, "launch") && icontains(job.reason, "held");
  };
  std::set<std::string> held;
  for (const LiveJob& job : live.jobs) {
    if (launch_failed(job)) held.insert(job.id);
  }
  for (const LiveJob& job : before.jobs) {
    if (launch_failed(job)) held.erase(job.id);
  }
  std::vector<Op> ops;
  for (const std::string& batch : in_batches(nodes))
    ops.push_back(scontrol_update("NodeName=" + batch, "UNDRAIN"));
  for (const std::string& id : held) ops.push_back(attempt({"scontrol", "release", id}));
  return ops;
}

// The plan's release, with what the run has come upon since.
ReleaseHolds as_things_stand(Execution& run, ReleaseHolds all) {
  for (const auto& [name, state] : run.slurm.closed_partitions) {
    const LivePartition* old =
        run.course == Course::back && run.slurm.before ? run.slurm.before->partition(name) : nullptr;
    all.partitions.emplace(name, old != nullptr ? old->state() : state);
  }
  if (all.drain_under_way && run.ask_head({{Verb::holder, {"aside"}}}).ok()) {
    for (const auto& [name, state] : *all.drain_under_way) all.partitions[name] = state;
    run.slurm.spared_reservations.emplace(drain_reservation);
  }
  for (const auto& [name, why] : run.bystanders.left()) {
    const HostPlan& host = run.role(name);
    for (const std::string& node : host.nodes) {
      std::erase(all.nodes, node);
      if (run.course == Course::back && host.left_behind.empty()) all.nodes.push_back(node);
    }
    all.thorough = true;
  }
  return all;
}

}  // namespace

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
  const ReleaseHolds all = as_things_stand(run, release);
  const bool amends = run.course == Course::back && run.committed && run.slurm.before;
  if (!all.thorough && all.partitions.empty() && !amends) {
    const Reply reply = run.ask_head({delete_reservation(hold_reservation)});
    run.holding = !reply.ok() || reply.answers[0].status != 0;
    if (!run.holding) return {};
  }
  std::string problem;
  run.poll(std::min(run.plan.patience, Seconds{30}), [&]() -> std::string {
    const auto live = look(run, amends ? Query::state : Query::layout);
    std::vector<Op> ops;
    if (live) ops = pending_reopens(run, all, *live);
    if (live && amends) std::ranges::move(pending_amends(*run.slurm.before, *live), std::back_inserter(ops));
    problem = live ? run.ask_head(ops).problem : live.error().cause;
    return problem.empty() || run.head_lost() ? "" : "the controller";
  });
  if (!problem.empty()) return {"cannot reopen the partitions and nodes: " + problem};
  run.holding = false;
  return {};
}

}  // namespace confc::rollout
