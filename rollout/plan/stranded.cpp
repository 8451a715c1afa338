#include <algorithm>
#include <map>
#include <optional>

#include "compiler/source/text.h"
#include "remote/hosts/protocol.h"
#include "rollout/plan/hazards.h"
#include "scheduler/explain/why.h"
#include "scheduler/job/sbatch/sbatch.h"
#include "scheduler/scheduler.h"

namespace confc::rollout {
namespace {

std::string sbatch_line(const LiveJob& job) {
  std::vector<std::string> words{remote::shell_word("--partition=" + join(job.partitions))};
  const auto add = [&](const std::string& option, std::optional<std::uint64_t> value) {
    if (value) words.push_back(option + std::to_string(*value));
  };
  const live::LiveRequest& request = job.request;
  add("--nodes=", request.min_nodes);
  add("--ntasks=", request.tasks);
  add("--cpus-per-task=", request.cpus_per_task);
  add("--mem=", request.memory);
  if (job.time_limit != unlimited) add("--time=", job.time_limit);
  const auto typed = [](const live::GresCount& gres) {
    return (gres.type.empty() ? "" : gres.type + ":") + std::to_string(gres.count);
  };
  for (const live::GresCount& gres : request.gres_per_node)
    words.push_back(remote::shell_word("--gres=" + gres.name + ":" + typed(gres)));
  for (const live::GresCount& gres : request.gres_per_job) {
    if (gres.name == "gpu") words.push_back(remote::shell_word("--gpus=" + typed(gres)));
  }
  if (!request.constraint.empty()) words.push_back(remote::shell_word("--constraint=" + request.constraint));
  if (!job.required_nodes.empty()) words.push_back(remote::shell_word("--nodelist=" + job.required_nodes));
  if (!job.excluded_nodes.empty()) words.push_back(remote::shell_word("--exclude=" + job.excluded_nodes));
  return join(words, " ");
}

}  // namespace

std::vector<JobRisk> stranded_jobs(const Cluster& before, const Cluster& after, const Snapshot& live) {
  std::vector<JobRisk> stranded;
  if (std::ranges::none_of(live.jobs, &LiveJob::pending)) return stranded;
  Scheduler old_scheduler(before);
  Scheduler new_scheduler(after);
  std::map<std::string, std::optional<std::string>> verdicts;
  for (const LiveJob& job : live.jobs) {
    if (!job.pending()) continue;
    const auto [verdict, fresh] = verdicts.try_emplace(sbatch_line(job));
    if (fresh) {
      const auto submission = parse_sbatch(verdict->first, after.release());
      if (submission && !why_never(old_scheduler, submission->request)) {
        verdict->second = why_never(new_scheduler, submission->request);
      }
    }
    if (verdict->second) stranded.push_back({job, *verdict->second, false});
  }
  return stranded;
}

}  // namespace confc::rollout
