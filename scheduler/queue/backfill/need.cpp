#include "scheduler/queue/backfill/need.h"

#include <algorithm>

#include "scheduler/admission/demand.h"

namespace confc::scheduling {
namespace {

// From where the job would run on an idle cluster.
NodeNeed node_need_of(const RunningJobs& running_jobs, const Resources& resources,
                      const Allocation& example) {
  if (example.sharing == NodeSharing::whole_node) return {.whole = true};
  NodeNeed need{.least = {never, never, never}};
  NodeAmounts& least = need.least;
  for (const NodeShare& share : example.nodes) {
    const NodeAmounts held = running_jobs.held(example, share);
    least = {std::min(least.cpus, held.cpus), std::min(least.memory, held.memory),
             std::min(least.gpus, held.gpus)};
  }
  if (resources.max_nodes || least.gpus > 0) return need;
  // A job that names no number of nodes takes CPUs wherever they are free.
  least.cpus = std::min<std::int64_t>(
      least.cpus, std::max(resources.cpus_per_task.value_or(1) * resources.tasks_per_node.value_or(1),
                           resources.min_cpus_per_node.value_or(1)));
  if (!resources.memory_per_node) {
    need.memory_per_cpu =
        static_cast<std::int64_t>(example.memory() / std::max<std::uint64_t>(example.cpus(), 1));
    least.memory = need.memory_per_cpu * least.cpus;
  }
  return need;
}

}  // namespace

const Need* NeedBook::work_out(const PartitionCandidate& job) {
  if (job.demand_id >= known_.size()) known_.resize(job.demand_id + 1);
  known_[job.demand_id] = nullptr;
  const Selection example = scheduler_.select_on_idle(job);
  if (!example || example->nodes.empty()) return nullptr;
  const Bits& required = scheduler_.required_nodes(job);
  Need& need =
      needs_.emplace_back(Need{.eligible = &scheduler_.eligible_nodes(job),
                               .required = required.any() ? &required : nullptr,
                               .required_count = required.count(),
                               .nodes = job.least_nodes,
                               .cpus = static_cast<std::int64_t>(std::min(job.least_cpus, example->cpus())),
                               .per_node = node_need_of(running_jobs_, *job.demand->asked, *example)});
  need.is_choosy = need.required || !need.eligible->contains(running_jobs_.island_of(job.partition).nodes);
  need.per_node.eligible_hash = need.eligible->hash();
  need.kind = kinds_.try_emplace(need.per_node, kinds_.size()).first->second;
  return *(known_[job.demand_id] = &need);
}

}  // namespace confc::scheduling
