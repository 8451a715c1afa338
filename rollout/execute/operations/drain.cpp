#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/execute/operations/closing.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"
#include "rollout/execute/record.h"

namespace confc::rollout {
namespace {

// Long enough to plan again, and short enough to do no harm should confc die meanwhile.
constexpr Seconds handover_time{600};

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
  if (reserved.empty()) {
    ops.push_back(delete_reservation(drain_reservation));
  } else {
    add_reservation(ops, drain_reservation, fold_host_set(reserved), drain.limit + std::chrono::hours{1});
  }
  run.command({{run.head(), std::move(ops)}}, run.plan.barrier);
  return {};
}

// While it waits, a drain keeps its lock only for the watchdog's sake, and lets other runs through.
class DrainWait {
 public:
  DrainWait(Execution& run, const Drain& drain) : run_(run), drain_(drain) {}

  Problems run() {
    const std::string left = run_.poll(drain_.limit, [&] { return look_once(); });
    if (!left.empty() && !run_.interrupted())
      problems_.push_back("--drain-timeout ran out while waiting for " + left);
    if (!aside_) return problems_;
    // Otherwise the reservation is that of the run under way.
    if (!step_in()) run_.slurm.spared_reservations.emplace(hold_reservation);
    if (!run_.failures.empty()) return problems_;
    const Reply same = run_.ask_head({{Verb::expect_last, {run_.run.id + ".run"}}});
    if (!same.ok()) run_.slurm.drained_as = drain_.partitions;
    if (!problems_.empty() || run_.interrupted()) return problems_;
    if (same.state == Reply::State::failed) return hand_over();
    tell_controllers({record_run(run_.run)});
    return problems_;
  }

 private:
  std::string look_once() {
    const auto live = look(run_, Query::state);
    // A busy controller may miss a question during a wait of hours. A lost connection ends the wait.
    if (!live && !run_.head_lost()) return "the controller";
    if (!live) {
      problems_ = {"the controller does not answer: " + live.error().cause};
      return {};
    }
    std::vector<JobRisk> risks = jobs_at_risk(drain_.hazards, *live);
    std::erase_if(risks, [](const JobRisk& risk) { return !risk.can_drain; });
    if (risks.empty()) return aside_ && !step_in() && run_.failures.empty() ? "another rollout to end" : "";
    if (!std::exchange(aside_, true)) step_aside();
    return run_.failures.empty() ? name_jobs(risks) : "";
  }

  void tell_controllers(const std::vector<Op>& ops) {
    std::vector<Order> orders;
    for (const std::string& host : run_.journals) orders.push_back({host, ops});
    run_.command(orders, run_.plan.barrier);
  }

  void step_aside() {
    std::vector<std::string> owed = run_.way_back.commands;
    std::erase_if(owed, [](const std::string& line) {
      return icontains(line, hold_reservation) || icontains(line, proof_job);
    });
    run_.command({{run_.head(), {{Verb::owe, owed}}}}, run_.plan.barrier);
    tell_controllers({record_run(while_waiting(run_.run, run_.plan)), {Verb::step_aside}});
  }

  bool step_in() {
    std::vector<Order> orders;
    for (const std::string& host : run_.journals) orders.push_back({host, {{Verb::step_in}}});
    if (std::ranges::all_of(run_.exchange(orders, run_.plan.barrier), &Reply::ok)) return true;
    tell_controllers({{Verb::step_aside}});
    return false;
  }

  // The plan is out of date, and no job may start on what was drained until a new one is made.
  Problems hand_over() {
    std::vector<Op> ops;
    add_reservation(ops, drain_reservation, "ALL", handover_time);
    run_.overtaken = run_.ask_head(std::move(ops)).ok();
    if (run_.overtaken) run_.slurm.spared_reservations.emplace(drain_reservation);
    return {"another rollout has run while this one waited"};
  }

  Execution& run_;
  const Drain& drain_;
  bool aside_ = false;
  Problems problems_;
};

}  // namespace

Problems perform(Execution& run, const Drain& drain, Tasks /*tasks*/) {
  if (Problems problems = close_for_drain(run, drain); !problems.empty() || !run.failures.empty())
    return problems;
  return DrainWait(run, drain).run();
}

}  // namespace confc::rollout
