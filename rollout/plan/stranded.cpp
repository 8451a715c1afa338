#include <algorithm>
#include <map>
#include <optional>

#include "compiler/source/text.h"
#include "rollout/hosts/protocol.h"
#include "rollout/plan/hazards.h"
#include "scheduler/core/scheduler.h"
#include "scheduler/core/why.h"
#include "scheduler/request/sbatch.h"

namespace confc::rollout {
namespace {

std::string sbatch_line(const Job& job) {
  std::vector<std::string> words{shell_word("--partition=" + join(job.partitions))};
  for (const std::string& option : job.options) words.push_back(shell_word(option));
  if (!job.required_nodes.empty()) words.push_back(shell_word("--nodelist=" + job.required_nodes));
  if (!job.excluded_nodes.empty()) words.push_back(shell_word("--exclude=" + job.excluded_nodes));
  return join(words, " ");
}

}  // namespace

std::vector<JobRisk> stranded_jobs(const Cluster& before, const Cluster& after, const SlurmState& live) {
  std::vector<JobRisk> stranded;
  if (std::ranges::none_of(live.jobs, &Job::pending)) return stranded;
  Scheduler old_scheduler(before);
  Scheduler new_scheduler(after);
  std::map<std::string, std::optional<std::string>> verdicts;
  for (const Job& job : live.jobs) {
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
