#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/execute/operations/liveness.h"
#include "rollout/execute/operations/questions.h"
#include "rollout/execute/perform.h"

namespace confc::rollout {
namespace {

bool is_dead(Execution& run, const Task& controller) { return !liveness_of(run, {controller}).dead.empty(); }

// Closes the partitions first, so that no job comes in between this look and the stop.
Result<Snapshot> close_and_look(Execution& run, const CheckWayBack& check) {
  if (!controller_answers(run)) return fail("slurmctld does not answer");
  auto layout = look(run, Query::layout);
  if (!layout) return layout;
  std::vector<Op> ops;
  for (const std::string& name : check.partitions) {
    const LivePartition* partition = layout->partition(name);
    if (partition == nullptr || !partition->accepts_jobs) continue;
    if (run.slurm.closed_partitions.emplace(name, partition->state()).second)
      run.way_on.commands.push_back(reopening_command(name, partition->state()));
    run.holding = true;
    ops.push_back(scontrol_update("PartitionName=" + name, "INACTIVE"));
  }
  ops.insert(ops.begin(), {Verb::owe, run.way_on.commands});
  if (const Reply reply = run.ask_head(std::move(ops)); !reply.ok()) return fail(reply.problem);
  auto live = look(run, Query::state);
  if (live && live->hides_jobs) return fail("PrivateData hides other users' jobs");
  return live;
}

Problems harm_of_going_back(const Execution& run, const CheckWayBack& check, const Snapshot& live) {
  // A job that stands as it did under the old files can take them back.
  const auto standing = [](const LiveJob& job) { return job.id + (job.running() ? "r" : "p"); };
  std::unordered_set<std::string> unchanged;
  if (run.slurm.before) {
    for (const LiveJob& job : run.slurm.before->jobs) unchanged.insert(standing(job));
  }
  std::vector<JobRisk> harm = jobs_at_risk(check.hazards, live);
  std::erase_if(harm, [&](const JobRisk& risk) { return unchanged.contains(standing(risk.job)); });
  if (harm.empty()) return {};
  return {printable(fmt::format("that would end {} from under the new files, such as job {}: {}",
                                counted(harm.size(), "job"), harm.front().job.shown_id, harm.front().why))};
}

}  // namespace

Problems perform(Execution& run, const CheckWayBack& check, Tasks /*tasks*/) {
  Result<Snapshot> live;
  bool dead = false;
  bool revived = false;
  run.poll(run.plan.patience, [&]() -> std::string {
    live = close_and_look(run, check);
    if (live || run.head_lost()) return {};
    dead = is_dead(run, check.controller);
    if (!run.slurm.served_new_files) return dead || run.slurm.reserved ? "" : "the controller";
    // Only the controller can tell what it has taken in.
    if (dead && std::exchange(revived, true)) return {};
    if (dead) run.ask_head({{Verb::start, {check.controller.unit}}});
    return "the controller";
  });
  if (live) return harm_of_going_back(run, check, *live);
  // A controller that never answered on the new files has taken no job under them.
  if (!run.slurm.served_new_files && (dead || run.slurm.reserved)) return {};
  return {"the queue cannot be read, and the old files may end jobs that came under the new ones: " +
          live.error().cause};
}

}  // namespace confc::rollout
