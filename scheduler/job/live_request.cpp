#include "scheduler/job/live_request.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "scheduler/job/array.h"
#include "scheduler/job/sbatch/counts.h"
#include "scheduler/job/sbatch/sbatch.h"

namespace confc {
namespace {

// squeue prints 0 for a count that was not given.
std::optional<std::uint32_t> given_count(std::optional<std::uint64_t> count) {
  if (count.value_or(0) == 0) return std::nullopt;
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(*count, std::numeric_limits<std::int32_t>::max()));
}

Resources resources_of(const live::LiveJob& job, Release release) {
  const live::LiveRequest& shown = job.request;
  Resources asked{.partitions = job.partitions,
                  .required_nodes = job.required_nodes,
                  .excluded_nodes = job.excluded_nodes,
                  .constraint = shown.constraint,
                  .licenses = job.licenses,
                  .min_nodes = given_count(shown.min_nodes),
                  .max_nodes = given_count(shown.max_nodes ? shown.max_nodes : shown.min_nodes),
                  .tasks = given_count(shown.tasks),
                  .cpus_per_task = given_count(shown.cpus_per_task),
                  .memory_per_node = shown.memory};
  for (const live::GresCount& gres : shown.gres_per_job)
    asked.gres.push_back({GresRequest::Per::job, gres.name, gres.type, gres.count});
  for (const live::GresCount& gres : shown.gres_per_node)
    asked.gres.push_back({GresRequest::Per::node, gres.name, gres.type, gres.count});
  // Slurm has accepted the job, so counts that sbatch would refuse stay as they are shown.
  Resources derived = asked;
  return derive_counts(derived, false, sbatch_policy(release)) ? std::move(derived) : std::move(asked);
}

// The pending tasks of an array are one job, shown as 41_[1-9%2].
std::optional<JobArray> pending_tasks(const std::string& shown_id) {
  const std::size_t open = shown_id.find("_[");
  if (open == std::string::npos || !shown_id.ends_with(']')) return std::nullopt;
  return parse_array(shown_id.substr(open + 2, shown_id.size() - open - 3));
}

}  // namespace

JobRequest LiveRequests::of(const live::LiveJob& job) {
  auto known = parsed_.find(job.options);
  if (known == parsed_.end()) {
    Result<Submission> typed = job.options.empty() ? fail("") : parse_sbatch(job.options, release_);
    known =
        parsed_.emplace(job.options, typed ? std::optional(std::move(typed->request)) : std::nullopt).first;
  }
  JobRequest request =
      known->second ? *known->second : JobRequest{.components = {resources_of(job, release_)}};
  if (!job.options.empty()) {
    Resources& asked = request.leader();
    asked.partitions = job.partitions;
    asked.required_nodes = job.required_nodes;
    asked.excluded_nodes = job.excluded_nodes;
    asked.constraint = job.constraint;
    asked.prefer = job.prefer;
    asked.licenses = job.licenses;
  }
  request.time_limit = job.time_limit;
  request.array = pending_tasks(job.shown_id);
  request.nice = job.nice;
  request.name = job.name;
  request.owner = {job.user, job.account, job.qos};
  request.reservation = job.reservation;
  return request;
}

bool LiveRequests::is_whole(const live::LiveJob& job) const {
  const auto known = parsed_.find(job.options);
  return known != parsed_.end() && known->second;
}

std::vector<std::uint32_t> waiting_tasks_of(const live::LiveJob& job) {
  constexpr std::uint32_t highest_in_slurm = 4'000'000;
  const std::optional<JobArray> array = pending_tasks(job.shown_id);
  return array && highest_index(*array) <= highest_in_slurm ? array_indices(*array)
                                                            : std::vector<std::uint32_t>();
}

JobRequest request_of(const live::LiveJob& job, Release release) { return LiveRequests(release).of(job); }

}  // namespace confc
