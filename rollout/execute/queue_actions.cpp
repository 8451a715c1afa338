#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/execute/actions.h"
#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

Op scontrol_update(std::string subject, std::string_view state) {
  return {Verb::run, {"scontrol", "update", std::move(subject), fmt::format("State={}", state)}};
}

Result<Snapshot> look(Progress& progress, Query query) {
  return read_slurm(progress.hosts, progress.plan.site.head, query, progress.plan.barrier);
}

Problems unanswered(const Error& error) { return {"the controller does not answer: " + error.cause}; }

std::string name_jobs(const std::vector<JobRisk>& risks) {
  std::vector<std::string> names;
  for (const JobRisk& risk : std::span(risks).first(std::min<std::size_t>(risks.size(), 5))) {
    names.push_back(printable(fmt::format("{} ({}, {})", risk.job.shown_id, risk.job.user, risk.job.name)));
  }
  return fmt::format("{}: {}{}", counted(risks.size(), "job"), join(names, ", "),
                     risks.size() > names.size() ? ", ..." : "");
}

}  // namespace

Problems place_hold(Progress& progress, const Hold& hold) {
  const auto live = look(progress, Query::nodes);
  if (!live) return unanswered(live.error());
  std::vector<std::string> nodes;
  for (const std::string& name : hold.nodes) {
    const LiveNode* node = live->node(name);
    if (node != nullptr && !node->state.drain && !node->down()) nodes.push_back(name);
  }
  progress.held = true;
  progress.drained.insert(nodes.begin(), nodes.end());
  std::vector<Op> ops{progress.debts()};
  for (const auto& [name, state] : hold.partitions)
    ops.push_back(scontrol_update("PartitionName=" + name, state));
  for (const std::string& batch : in_batches(nodes)) {
    ops.push_back(scontrol_update("NodeName=" + batch, "DRAIN"));
    ops.back().words.push_back(fmt::format("Reason={}{}", drain_reason, progress.run.id));
  }
  progress.command({{progress.plan.site.head, std::move(ops)}}, progress.plan.barrier);
  return {};
}

Problems drain_and_wait(Progress& progress) {
  const Plan& plan = progress.plan;
  if (Problems problems = place_hold(progress, plan.drain); !problems.empty() || !progress.failures.empty())
    return problems;
  Problems problems;
  const std::string left = progress.poll(plan.intent.options.drain_timeout, [&]() -> std::string {
    const auto live = look(progress, Query::state);
    if (!live) {
      // A busy controller may miss a question during a wait of hours. A lost connection ends the wait.
      if (progress.exchange({{plan.site.head, {}}}, plan.barrier).front().connected())
        return "the controller";
      problems = unanswered(live.error());
      return {};
    }
    std::vector<JobRisk> risks = jobs_at_risk(plan.hazards, live->jobs);
    std::erase_if(risks, [](const JobRisk& risk) { return !risk.can_drain; });
    return risks.empty() ? "" : name_jobs(risks);
  });
  if (!left.empty() && !progress.interrupted())
    problems.push_back("--drain-timeout ran out while waiting for " + left);
  return problems;
}

Problems reread_queue(Progress& progress) {
  auto live = look(progress, Query::state);
  if (!live) return unanswered(live.error());
  const std::vector<JobRisk> risks = jobs_at_risk(progress.plan.hazards, live->jobs);
  progress.snapshot = std::move(*live);
  progress.snapshot_time = progress.hosts.now();
  for (const JobRisk& risk : risks) progress.forfeited.insert(risk.job.id);
  if (risks.empty() || progress.plan.allows(allow_job_loss)) return {};
  return {fmt::format("the queue has changed, and the change would now end {}. Pass --drain or {}.",
                      name_jobs(risks), allow_job_loss)};
}

Problems release_holds(Progress& progress) {
  const auto live = look(progress, Query::state);
  if (!live) return unanswered(live.error());
  const Ending& ending = progress.ending();
  std::vector<std::string> nodes;
  for (const auto& [name, node] : live->nodes) {
    if (drained_by_us(node) && !ending.stay_drained.contains(name)) nodes.push_back(name);
  }
  std::vector<Op> ops;
  for (const auto& [name, state] : ending.partition_states) {
    const LivePartition* partition = live->partition(name);
    if (partition != nullptr && partition->state() != state)
      ops.push_back(scontrol_update("PartitionName=" + name, state));
  }
  // Last, because Slurm refuses it for a node that has registered as invalid.
  for (const std::string& batch : in_batches(nodes))
    ops.push_back(scontrol_update("NodeName=" + batch, "UNDRAIN"));
  const Reply reply =
      progress.exchange({{progress.plan.site.head, std::move(ops)}}, progress.plan.barrier).front();
  if (!reply.ok()) return {"cannot reopen the partitions and nodes: " + reply.problem};
  progress.held = false;
  return {};
}

std::vector<JobRisk> harm_of_undoing(Progress& progress) {
  const Plan& plan = progress.plan;
  if (plan.undo_hazards.empty() || plan.allows(allow_job_loss) || !progress.snapshot) return {};
  const Reply ping = progress.exchange({{plan.site.head, {ping_op()}}}, plan.barrier).front();
  if (!ping.ok() || live::read_ping(ping.answers[0].text).empty()) return {};
  auto live = look(progress, Query::state);
  if (!live) return {};
  // A job that stands as it did under the old files can take them back.
  std::unordered_set<std::string> unchanged;
  for (const LiveJob& job : progress.snapshot->jobs) unchanged.insert(job.id + (job.running() ? "r" : "p"));
  std::erase_if(live->jobs,
                [&](const LiveJob& job) { return unchanged.contains(job.id + (job.running() ? "r" : "p")); });
  return jobs_at_risk(plan.undo_hazards, live->jobs);
}

}  // namespace confc::rollout
