#include "rollout/execute/health.h"

#include <unordered_map>

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// What Slurm did to a job that no longer runs; empty when the job or its owner ended it.
std::string fate_of(const LiveJob& job, bool preempts) {
  // Until its nodes have cleaned up, only the reason tells.
  const bool ending =
      job.state_name == "COMPLETING" && (job.reason == "NodeDown" || job.reason == "PartitionDown");
  if (job.state_name == "NODE_FAIL" || ending) return "ended as NODE_FAIL";
  if (job.pending()) return preempts ? "" : "was requeued";
  const bool own_fault = job.reason == "NonZeroExitCode" || job.reason.starts_with("RaisedSignal") ||
                         job.reason == "JobLaunchFailure" || job.reason == "OutOfMemory";
  return job.state_name == "FAILED" && !own_fault ? fmt::format("failed ({})", job.reason) : "";
}

// "41_" for a task or the tasks of array 41; empty for another job.
std::string_view array_of(const LiveJob& job) {
  return std::string_view(job.shown_id).substr(0, job.shown_id.find('_') + 1);
}

}  // namespace

NodeHealth health_of(const LiveNode* live, bool heals) {
  if (live == nullptr) return NodeHealth::awaited;
  if (live->powered_down()) return NodeHealth::well;
  if (live->rejected() && !heals) return NodeHealth::rejected;
  if (!live->responding() || !live->slurmd_started || live->state.invalid_registration)
    return NodeHealth::awaited;
  if (live->rejected() || (heals && live->down() && live->reason == "Not responding"))
    return NodeHealth::healable;
  return live->down() ? NodeHealth::awaited : NodeHealth::well;
}

std::vector<std::string> lost_jobs(const Snapshot& before, const Snapshot& after,
                                   const std::set<std::string>& forfeited, bool forgetful) {
  const std::string_view preemption = after.settings.value("PreemptType");
  const bool preempts = !preemption.empty() && preemption != "preempt/none";
  std::unordered_map<std::string_view, const LiveJob*> now;
  for (const LiveJob& job : after.jobs) {
    now.emplace(job.id, &job);
    // squeue folds a task that is requeued into the row of its array's waiting tasks.
    if (!forgetful && job.pending() && job.shown_id.find("_[") != std::string::npos)
      now.emplace(array_of(job), &job);
  }
  std::vector<std::string> lost;
  for (const LiveJob& job : before.jobs) {
    if (!job.running() || forfeited.contains(job.id)) continue;
    const auto found = now.find(now.contains(job.id) ? std::string_view(job.id) : array_of(job));
    const std::string fate = found != now.end() ? fate_of(*found->second, preempts)
                             : forgetful        ? ""
                                                : "is gone from the queue";
    if (!fate.empty())
      lost.push_back(printable(fmt::format("job {} ({}, {}) {}", job.shown_id, job.user, job.name, fate)));
  }
  return lost;
}

}  // namespace confc::rollout
