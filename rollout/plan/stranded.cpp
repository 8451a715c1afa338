#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "rollout/plan/hazards.h"
#include "scheduler/explain/why.h"
#include "scheduler/job/live_request.h"
#include "scheduler/scheduler.h"

namespace confc::rollout {

std::vector<JobRisk> stranded_jobs(const Cluster& before, const Cluster& after, const Snapshot& live) {
  std::vector<JobRisk> stranded;
  if (std::ranges::none_of(live.jobs, &LiveJob::pending)) return stranded;
  Scheduler old_scheduler(before);
  Scheduler new_scheduler(after);
  std::map<std::pair<Resources, std::optional<std::uint64_t>>, std::optional<std::string>> verdicts;
  for (const LiveJob& job : live.jobs) {
    if (!job.pending()) continue;
    JobRequest request = request_of(job, after.release());
    // The files do not list the database's licenses, and no limit on arrays binds one that was accepted.
    request.leader().licenses.clear();
    request.array.reset();
    if (request.time_limit == unlimited) request.time_limit.reset();
    const auto [verdict, fresh] = verdicts.try_emplace({request.leader(), request.time_limit});
    if (fresh && !why_never(old_scheduler, request)) verdict->second = why_never(new_scheduler, request);
    if (verdict->second) stranded.push_back({job, *verdict->second, false});
  }
  return stranded;
}

}  // namespace confc::rollout
