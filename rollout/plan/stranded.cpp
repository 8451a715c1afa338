#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/plan/hazards.h"
#include "scheduler/explain/why.h"
#include "scheduler/job/live_request.h"
#include "scheduler/scheduler.h"

namespace confc::rollout {
namespace {

// squeue shows a job that gave no --time or --mem with its partition's values, and it will take the new ones.
LiveJob as_submitted(LiveJob job, const Cluster& cluster) {
  for (const std::string& name : job.partitions) {
    const Partition* partition = cluster.find_partition(name);
    if (partition == nullptr) continue;
    if (!partition->default_time && job.time_limit == partition->max_time) job.time_limit.reset();
    for (const std::string_view key : {"DefMemPerNode", "DefMemPerCPU"}) {
      if (job.request.memory == partition->settings.number(key).value_or(cluster.config->number(key)))
        job.request.memory.reset();
    }
  }
  return job;
}

// What the job asks of a cluster, which ignores the partitions and excluded nodes that it does not have.
JobRequest request_in(const Cluster& cluster, const LiveJob& job) {
  JobRequest request = request_of(job, cluster.release());
  Resources& asked = request.leader();
  std::erase_if(asked.partitions, [&](const std::string& name) { return !cluster.find_partition(name); });
  std::vector<std::string> excluded = names_in(asked.excluded_nodes);
  std::erase_if(excluded, [&](const std::string& name) { return !cluster.find_node(name); });
  asked.excluded_nodes = excluded.empty() ? "" : fold_host_set(std::move(excluded));
  // The files do not list the database's licenses, and no limit on arrays binds one that was accepted.
  asked.licenses.clear();
  request.array.reset();
  if (request.time_limit == unlimited) request.time_limit.reset();
  return request;
}

// Up to 25.11 a license that is gone is dropped from the request. From 26.05 the job is held.
std::optional<std::string> missing_license(const LiveJob& job, const diff::LicenseCounts& lowered,
                                           Release release) {
  for (const auto& [name, count] : diff::license_counts(job.licenses)) {
    const auto left = lowered.find(name);
    if (left != lowered.end() && left->second < count && (left->second != 0 || release >= Release::v26_05))
      return fmt::format("it asks for {}:{}, and Licenses leaves {}", name, count, left->second);
  }
  return std::nullopt;
}

}  // namespace

std::vector<JobRisk> stranded_jobs(const Cluster& before, const Cluster& after, const Snapshot& live) {
  std::vector<JobRisk> stranded;
  if (std::ranges::none_of(live.jobs, &LiveJob::pending)) return stranded;
  Scheduler old_scheduler(before);
  Scheduler new_scheduler(after);
  const auto lowered =
      diff::lowered_licenses(before.config->value("Licenses"), after.config->value("Licenses"));
  std::map<std::pair<Resources, std::optional<std::uint64_t>>, std::optional<std::string>> verdicts;
  for (const LiveJob& job : live.jobs) {
    if (!job.pending()) continue;
    const LiveJob submitted = as_submitted(job, before);
    JobRequest request = request_in(before, submitted);
    const auto [verdict, fresh] = verdicts.try_emplace({request.leader(), request.time_limit});
    if (fresh && !why_never(old_scheduler, request))
      verdict->second = why_never(new_scheduler, request_in(after, submitted));
    if (const auto why = verdict->second ? verdict->second : missing_license(job, lowered, after.release()))
      stranded.push_back({job, *why, false});
  }
  return stranded;
}

}  // namespace confc::rollout
