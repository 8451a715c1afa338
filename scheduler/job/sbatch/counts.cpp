#include "scheduler/job/sbatch/counts.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"

namespace confc {
namespace {

constexpr std::uint64_t most_cpus = std::numeric_limits<std::int32_t>::max();

// Saturates, so that a chain of products can be checked once.
std::uint32_t times(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::min(std::uint64_t{a} * b, most_cpus + 1));
}

bool has_fixed_size(const Resources& job) { return !job.max_nodes || job.max_nodes == job.min_nodes; }

// A layout such as two sockets of four cores means a task on each of them.
void tasks_from_layout(Resources& job) {
  for (const auto& factor : {job.sockets_per_node, job.cores_per_socket, job.threads_per_core}) {
    if (factor) job.tasks = times(job.tasks.value_or(std::max(job.min_nodes.value_or(1), 1U)), *factor);
  }
}

std::vector<std::string> fit_nodes_to_tasks(Resources& job, std::vector<std::string> hosts,
                                            const SbatchPolicy& policy) {
  const std::uint32_t tasks = *job.tasks;
  if (job.max_nodes) job.max_nodes = std::min(*job.max_nodes, tasks);
  if (tasks >= *job.min_nodes) return {};
  std::string warning =
      fmt::format("-n {0} cannot fill {1} nodes, so sbatch asks for {0}", tasks, *job.min_nodes);
  job.min_nodes = job.max_nodes = tasks;
  if (policy.node_list_sets_minimum && hosts.size() > tasks) {
    hosts.resize(tasks);
    job.required_nodes = fold_hosts(hosts);
  }
  return {std::move(warning)};
}

bool plane_is_too_large(const Resources& job) {
  if (job.distribution.nodes != Distribution::Pattern::plane) return false;
  const std::uint32_t nodes = job.min_nodes.value_or(1);
  return nodes > 0 && times(nodes - 1, job.distribution.plane_size) >= job.tasks.value_or(1);
}

}  // namespace

SbatchPolicy sbatch_policy(Release release) {
  using enum Release;
  return {.memory_options_clash = release >= v21_08,
          .sharing_options_clash = release >= v23_02,
          .cpu_options_clash = release >= v23_11,
          .gpu_options_clash = release >= v26_05,
          .arbitrary_refuses_nodes = release >= v23_11,
          .threads_limit_tasks = release >= v23_02,
          .layout_outranks_hint = release >= v25_11,
          .takes_node_sizes = release >= v23_02,
          .takes_exclusive_topo = release >= v24_05,
          .segments_divide_nodes = release >= v26_05,
          .node_list_sets_minimum = release < v23_02,
          .tasks_per_node_sets_tasks = release < v23_02,
          .tasks_per_node_sets_nodes = release >= v23_11};
}

Result<std::vector<std::string>> derive_counts(Resources& job, bool has_layout, const SbatchPolicy& policy) {
  std::vector<std::string> listed;
  if (!job.required_nodes.empty()) listed = expand_hosts(job.required_nodes).value_or(listed);
  const auto hosts = distinct_hosts(listed);
  if (!hosts.empty() && (!job.min_nodes || policy.node_list_sets_minimum)) {
    job.min_nodes = std::max(job.min_nodes.value_or(0), static_cast<std::uint32_t>(hosts.size()));
  }
  if (job.max_nodes && job.min_nodes > job.max_nodes) {
    return fail(fmt::format("-w names {} nodes, but -N allows {}", hosts.size(), *job.max_nodes));
  }
  if (job.cpus_per_task) job.min_cpus_per_node = std::max(job.min_cpus_per_node, job.cpus_per_task);

  const bool tasks_follow_nodes = !job.tasks && has_fixed_size(job);
  std::uint32_t likely_tasks = 1;
  if (tasks_follow_nodes && (job.min_nodes || job.tasks_per_node)) {
    likely_tasks = times(std::max(job.min_nodes.value_or(1), 1U), job.tasks_per_node.value_or(1));
    if (job.tasks_per_node && policy.tasks_per_node_sets_tasks) job.tasks = likely_tasks;
  }
  if (!job.tasks && !tasks_follow_nodes && job.tasks_per_node)
    likely_tasks = times(*job.min_nodes, *job.tasks_per_node);
  if (plane_is_too_large(job)) return fail("too few tasks for that plane distribution");

  std::vector<std::string> warnings;
  if (tasks_follow_nodes && !job.tasks_per_node) {
    if (job.min_nodes || has_layout) tasks_from_layout(job);
  } else if (job.min_nodes && job.tasks) {
    warnings = fit_nodes_to_tasks(job, hosts, policy);
  }
  if (job.distribution.nodes == Distribution::Pattern::arbitrary) {
    if (hosts.empty()) return fail("-m arbitrary needs a node list (-w)");
    if (!job.tasks) job.tasks = static_cast<std::uint32_t>(listed.size());
  }

  job.min_cpus = times(job.tasks.value_or(likely_tasks), job.cpus_per_task.value_or(1));
  if (job.min_cpus > most_cpus) return fail("the job asks for more CPUs than Slurm can count");
  if (job.overcommit) job.min_cpus = std::max(job.min_nodes.value_or(1), 1U);
  if (policy.tasks_per_node_sets_nodes && !job.min_nodes && job.tasks && job.tasks_per_node) {
    job.min_nodes = (*job.tasks + *job.tasks_per_node - 1) / *job.tasks_per_node;
  }
  return warnings;
}

}  // namespace confc
