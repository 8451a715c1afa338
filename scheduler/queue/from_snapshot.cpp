#include "scheduler/queue/from_snapshot.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "scheduler/job/array.h"
#include "scheduler/job/live_request.h"
#include "scheduler/queue/engine.h"

namespace confc::scheduling {
namespace {

// 0 where Slurm has no time for either.
SimTime seconds_between(std::uint64_t from, std::uint64_t to) {
  return from != 0 && from < to ? static_cast<SimTime>(std::min<std::uint64_t>(to - from, ~0U)) : 0;
}

bool takes_jobs(const live::LiveNode& node) {
  return !node.down() && !node.state.drain && !node.state.invalid_registration &&
         (!node.state.not_responding || node.powered_down());
}

NodePower power_of(const live::LiveNode& node) {
  if (node.state.powering_up || node.state.rebooting) return NodePower::booting;
  return node.state.powered_down ? NodePower::off : NodePower::on;
}

PendingReason stuck_reason(const live::LiveJob& job) {
  if (job.reason == "Dependency") return PendingReason::dependency;
  if (job.reason.ends_with("NeverSatisfied")) return PendingReason::dependency_never_satisfied;
  return job.stuck() ? PendingReason::held : PendingReason::none;
}

std::optional<Allocation> select_on(Scheduler& scheduler, JobRequest request,
                                    const std::vector<NodeId>& nodes) {
  Resources& asked = request.leader();
  asked.required_nodes = scheduler.cluster().fold(nodes);
  asked.excluded_nodes = asked.constraint = "";
  asked.min_nodes = asked.max_nodes = static_cast<std::uint32_t>(nodes.size());
  request.time_limit.reset();
  const Result<AdmittedJob> admitted = scheduler.admit(request);
  if (!admitted) return std::nullopt;
  // It runs, even if its partition is now down or would not let it start.
  PartitionCandidate candidate = admitted->candidates.front();
  candidate.barred = PendingReason::none;
  Selection selection = scheduler.select(candidate);
  return selection ? std::optional(std::move(*selection)) : std::nullopt;
}

AdoptedJob adopt_running(const live::LiveJob& job, std::uint64_t now, QueueEngine& engine) {
  Scheduler& scheduler = engine.scheduler();
  const Cluster& cluster = scheduler.cluster();
  const std::vector<std::string> names = live::names_in(job.nodes);
  std::vector<NodeId> nodes;
  for (const std::string& name : names) {
    if (const auto node = cluster.find_node(name)) nodes.push_back(*node);
  }
  std::ranges::sort(nodes);
  const Partition* partition = job.partitions.empty() ? nullptr : cluster.find_partition(job.partitions[0]);
  if (!partition || nodes.empty())
    return {&job, std::nullopt,
            fmt::format("the configuration lacks its {}", partition ? "nodes" : "partition")};

  AdoptedJob adopted{&job, engine.enrol()};
  const JobRequest request = request_of(job, cluster.release());
  std::optional<Allocation> allocation =
      nodes.size() == names.size() ? select_on(scheduler, request, nodes) : std::nullopt;
  if (!allocation) {
    adopted.doubt = "its request does not fit on its nodes, so it is taken to fill them";
    allocation =
        scheduler.whole_nodes(static_cast<std::uint32_t>(partition - cluster.partitions.data()), nodes);
  }
  // The end allows for the time that the job was suspended, which the start does not.
  const SimTime limit = limit_seconds(job.time_limit.value_or(unlimited));
  const SimTime ran = limit != never && job.end_time != 0
                          ? limit - std::min(limit, seconds_between(now, job.end_time))
                          : seconds_between(job.start_time, now);
  engine.adopt_running(*adopted.submission, request, std::move(*allocation), ran);
  return adopted;
}

AdoptedJob adopt_pending(const live::LiveJob& job, std::uint64_t now, QueueEngine& engine) {
  Scheduler& scheduler = engine.scheduler();
  JobRequest request = request_of(job, scheduler.cluster().release());
  // For a job with -n and no -N, the number of nodes is only squeue's estimate.
  if (!job.request.max_nodes && !scheduler.admit(request)) request.leader().max_nodes.reset();
  if (job.reason == "BeginTime")
    request.begin = static_cast<std::uint64_t>(seconds_between(now, job.start_time));
  const JobCourse course{
      .tasks_per_record = task_count(request.array, scheduler.cluster().config->number("MaxArraySize")),
      .waited = seconds_between(job.submit_time, now),
      .stuck_on = stuck_reason(job)};
  AdoptedJob adopted{&job, engine.enrol()};
  if (const Result<void> accepted = engine.adopt_pending(*adopted.submission, request, course); !accepted)
    adopted.doubt = "the configuration rejects it: " + accepted.error().cause;
  return adopted;
}

}  // namespace

std::vector<AdoptedJob> start_from(const live::Snapshot& snapshot, QueueEngine& engine) {
  std::vector<std::pair<NodeId, const live::LiveNode*>> nodes;
  for (const auto& [name, node] : snapshot.nodes) {
    if (const auto id = engine.scheduler().cluster().find_node(name)) nodes.emplace_back(*id, &node);
  }
  std::vector<const live::LiveJob*> jobs;
  for (const live::LiveJob& job : snapshot.jobs) jobs.push_back(&job);
  const std::uint64_t now = snapshot.settings.time;
  std::ranges::stable_sort(jobs, {}, [&](const live::LiveJob* job) {
    return std::pair(-seconds_between(job->submit_time, now), parse_decimal(job->id));
  });

  // A drained node keeps its jobs, so the states come after them.
  std::vector<AdoptedJob> adopted;
  for (const auto& [id, node] : nodes) engine.set_node(id, true, NodePower::on);
  for (const live::LiveJob* job : jobs) {
    if (job->running()) adopted.push_back(adopt_running(*job, now, engine));
  }
  for (const auto& [id, node] : nodes) engine.set_node(id, takes_jobs(*node), power_of(*node));
  for (const live::LiveJob* job : jobs) {
    if (job->pending()) adopted.push_back(adopt_pending(*job, now, engine));
  }
  engine.schedule();
  return adopted;
}

}  // namespace confc::scheduling
