#include "scheduler/admission/demand.h"

#include <algorithm>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "scheduler/admission/gres_needs.h"
#include "scheduler/job/sbatch/sbatch.h"

namespace confc::scheduling {

Count Demand::cpus_per_core(const NodeShape& shape) const {
  Count cpus = shape.cpus_per_core;
  if (fills_cores) return cpus;
  if (tasks_per_core != 0) cpus = std::min(cpus, times(tasks_per_core, cpus_per_task));
  return threads_per_core != 0 ? std::min(cpus, threads_per_core) : cpus;
}

Bits Demand::usable_cores(const SiteRules& site, const NodeShape& shape) const {
  const bool threads_are_cores = shape.cpus_per_core == 1 && asked->specialized_threads != 0;
  if (!reserves_cores || !(asked->specialized_cores || threads_are_cores)) return shape.usable_cores();
  // The node's own reserved cores count first, and then one from each socket in turn.
  const std::size_t count = asked->specialized_cores.value_or(asked->specialized_threads);
  Bits cores(shape.cores(), true);
  const auto lacks_some = [&] { return shape.cores() - cores.count() < count; };
  for (const std::uint32_t core : shape.reserved_cores) {
    if (lacks_some()) cores.reset(core);
  }
  for (std::uint32_t turn = 0; turn < shape.cores() && lacks_some(); ++turn)
    cores.reset(shape.core_to_reserve(turn, site.reserves_first_cores));
  return cores;
}

Count Demand::gres_cpus(Count node_count, Count task_count) const {
  Count cpus = 0;
  for (const GresNeed& need : gres) {
    cpus += times(need.stated_cpus_each(), total_of(need, node_count, sockets_per_node, task_count));
  }
  return cpus;
}

namespace {

MemorySize memory_asked(const Resources& asked, const PartitionRules& rules) {
  if (asked.memory_per_node) return {bounded(*asked.memory_per_node), false};
  if (asked.memory_per_cpu) return {bounded(*asked.memory_per_cpu), *asked.memory_per_cpu != 0};
  return rules.default_memory;
}

// Under MaxMemPerCPU=2048, --mem-per-cpu=4096 becomes -c2 --mem-per-cpu=2048.
void split_cpus_for_memory(Demand& demand, Count limit) {
  const Count parts = divide_up(demand.memory.megabytes, limit);
  if (parts <= 1) return;
  demand.memory.megabytes = divide_up(demand.memory.megabytes, parts);
  demand.cpus_per_task = times(demand.cpus_per_task, parts);
  const Count tasks = or_else(demand.tasks, times(demand.min_nodes, demand.tasks_per_node));
  if (tasks != 0) {
    demand.min_cpus = times(tasks, demand.cpus_per_task);
  } else {
    demand.cpus_per_node = demand.cpus_per_task;
  }
}

// Under MaxMemPerCPU=2048, --mem=8192 needs four CPUs on each node.
void add_cpus_for_memory(const Policy& policy, Demand& demand, Count cpus) {
  if (demand.cpus_per_node >= cpus) return;
  demand.cpus_per_node = cpus;
  if (demand.tasks_per_node != 0) demand.cpus_per_task = divide_up(cpus, demand.tasks_per_node);
  if (!policy.memory_limit_widens_tasks) return;
  demand.min_cpus = std::max(demand.min_cpus, cpus);
  if (demand.tasks_per_node != 0) {
    demand.cpus_per_node = times(demand.cpus_per_task, demand.tasks_per_node);
  } else if (demand.tasks != 0) {
    demand.cpus_per_task = divide_up(times(cpus, demand.min_nodes), demand.tasks);
    demand.min_cpus = demand.cpus_per_node = times(demand.cpus_per_task, demand.tasks) / demand.min_nodes;
  } else {
    demand.cpus_per_task = std::max(demand.cpus_per_task, cpus);
  }
}

bool obey_memory_limit(const SiteRules& site, Demand& demand) {
  const MemorySize limit = demand.rules->max_memory;
  if (limit.megabytes == 0 || demand.rules->nodes.none()) return true;
  const NodeShape& typical = site.hardware.shape_of(demand.rules->nodes.next(0));
  const Count size = or_else(demand.memory.megabytes, typical.memory);
  if (limit.per_cpu) {
    const Count before = demand.cpus_per_node;
    if (demand.memory.per_cpu) {
      split_cpus_for_memory(demand, limit.megabytes);
    } else {
      add_cpus_for_memory(site.policy, demand, divide_up(size, limit.megabytes));
    }
    demand.cpus_follow_memory = demand.cpus_per_node > before;
    return true;
  }
  if (!demand.memory.per_cpu) return size <= limit.megabytes;
  const Count tasks = std::max({Count{1}, demand.tasks_per_node,
                                demand.max_nodes != 0 ? divide_up(demand.tasks, demand.max_nodes) : 0});
  const Count cpus = demand.sharing == NodeSharing::whole_node && site.plugin != SelectPlugin::linear
                         ? typical.cpus
                         : std::max(times(tasks, demand.cpus_per_task), demand.cpus_per_node);
  return times(size, cpus) <= limit.megabytes;
}

void apply_gpu_defaults(const SiteRules& site, Demand& demand) {
  if (site.plugin != SelectPlugin::cons_tres) return;
  const bool states_memory = demand.asked->memory_per_node || demand.asked->memory_per_cpu;
  for (GresNeed& need : demand.gres) {
    if (!need.gpu) continue;
    if (!demand.asked->cpus_per_task) need.default_cpus_each = demand.rules->cpus_per_gpu;
    need.memory_each = or_else(need.memory_each, demand.rules->memory_per_gpu);
    demand.cpus_per_task = std::max(demand.cpus_per_task, times(need.per_task, need.default_cpus_each));

    const Count on_node = need.per_node != 0     ? need.per_node
                          : need.per_socket != 0 ? times(need.per_socket, demand.sockets_per_node)
                          : need.per_task != 0   ? times(need.per_task, demand.tasks_per_node)
                                                 : 1;
    demand.gres_cpus_per_node += times(on_node, need.stated_cpus_each());
    if (need.memory_each != 0 && !states_memory) {
      demand.memory_follows_gpus = true;
      demand.memory = {};
      demand.least_memory = need.memory_each;
    }
  }
  demand.fills_cores = site.cluster.flags.select.one_task_per_core && demand.gres_cpus_per_node > 0;
}

Count least_tasks_of(const Demand& demand) {
  for (const Count count : {demand.tasks_per_node, demand.tasks_per_socket, demand.tasks_per_core}) {
    if (count != 0) return count;
  }
  if (const Count each = demand.asked->tasks_per_gpu.value_or(0); each != 0) {
    return demand.min_nodes == demand.max_nodes ? std::max<Count>(demand.tasks / demand.min_nodes, 1) : each;
  }
  return demand.max_nodes == 1 ? or_else(demand.tasks, 1) : 1;
}

// The least cores and GPUs that a node must have free, by which the indexes rule out most nodes.
void set_floors(const SiteRules& site, Demand& demand) {
  const Count tasks =
      demand.asked->overcommit || site.plugin != SelectPlugin::cons_tres ? 1 : demand.least_tasks;
  const Count cpus = std::max(demand.cpus_per_node, times(tasks, demand.cpus_per_task));
  Count widest = 1;
  for (const NodeModel& model : site.hardware.models)
    widest = std::max(widest, demand.cpus_per_core(site.hardware.shapes[model.shape]));
  demand.least_cores = divide_up(cpus, widest);
  for (const GresNeed& need : demand.gres) {
    if (need.gpu) demand.least_gpus = std::max({demand.least_gpus, Count{1}, need.per_node, need.per_task});
  }
}

void set_goal(const SiteRules& site, Demand& demand) {
  Goal& goal = demand.goal;
  goal.cpus = demand.min_cpus;
  goal.min_nodes = std::max(demand.min_nodes, demand.rules->min_nodes);
  goal.max_nodes = std::min(or_else(demand.max_nodes, boundless), demand.rules->max_nodes);
  const bool has_range = demand.max_nodes != 0 && !demand.asked->use_min_nodes;
  goal.wanted_nodes = has_range ? goal.max_nodes : goal.min_nodes;
  if (site.policy.tasks_bound_nodes && demand.max_nodes == 0 && demand.tasks != 0) {
    demand.max_nodes = demand.tasks;
    goal.max_nodes = std::min(goal.max_nodes, demand.tasks);
  }
}

void follow_topology(const SiteRules& site, Demand& demand) {
  const Resources& asked = *demand.asked;
  const NodeTopology* topology = demand.rules->topology;
  demand.topology = topology && topology->guides(demand) ? topology : nullptr;
  demand.node_counts.assign(asked.node_counts.rbegin(), asked.node_counts.rend());
  const Config& config = *site.cluster.config;
  const bool has_range = asked.node_counts.empty() && asked.max_nodes > asked.min_nodes;
  if (has_range && site.has_blocks && config.option("TopologyParam", "TopoMaxSizeUnroll")) {
    const Count most = std::min<Count>(demand.goal.max_nodes, demand.rules->nodes.count());
    for (Count count = most; count >= demand.goal.min_nodes; --count) demand.node_counts.push_back(count);
  }
  if (!demand.topology || asked.switches == 0) return;
  constexpr std::uint64_t default_switch_wait = 300;
  const std::uint64_t longest =
      parse_decimal(config.option("SchedulerParameters", "max_switch_wait").value_or(""))
          .value_or(default_switch_wait);
  demand.leaf_patience = bounded(std::min<std::uint64_t>(asked.switch_wait.value_or(UINT32_MAX), longest));
  if (demand.leaf_patience > 0) demand.most_leaves = asked.switches;
}

}  // namespace

void settle_sharing(const SiteRules& site, Demand& demand) {
  using enum OverSubscribe::Mode;
  const OverSubscribe::Mode mode = demand.rules->partition->over_subscribe.mode;
  const bool layered = demand.rules->layers > 1;
  const bool is_linear = site.plugin == SelectPlugin::linear;
  const Resources& asked = *demand.asked;
  demand.reserves_cores =
      site.jobs_reserve_cores && (asked.specialized_cores || asked.specialized_threads != 0);
  demand.bars_other_users = asked.sharing == SharingOption::user || demand.rules->exclusive_user;
  demand.holds_blocks =
      site.has_blocks && (asked.sharing == SharingOption::topo || demand.rules->exclusive_topo);
  const bool wants_node = asked.sharing == SharingOption::exclusive || demand.reserves_cores;
  demand.takes_whole_nodes = is_linear || wants_node || mode == exclusive;
  if (layered && (mode == force || demand.asked->sharing == SharingOption::oversubscribe)) {
    demand.sharing = NodeSharing::shared_cores;
  } else if (demand.takes_whole_nodes) {
    demand.sharing = NodeSharing::whole_node;
  } else {
    demand.sharing = mode == force ? NodeSharing::shared_cores : NodeSharing::own_cores;
  }
}

std::map<NodeId, Count> listed_tasks(const SiteRules& site, const Resources& asked) {
  std::map<NodeId, Count> tasks;
  for (const std::string& name : expand_hosts(asked.required_nodes).value_or(std::vector<std::string>())) {
    if (const std::optional<NodeId> node = site.cluster.find_node(name)) ++tasks[*node];
  }
  return tasks;
}

void fit_to_partition(const SiteRules& site, Demand& demand) {
  const Resources& asked = *demand.asked;
  demand.cpus_per_task = or_else(demand.cpus_per_task, 1);
  demand.cpus_per_node = std::max(demand.cpus_per_node, demand.cpus_per_task);
  if (!asked.overcommit && demand.tasks > 1) {
    demand.cpus_per_node = std::max(demand.cpus_per_node, times(demand.cpus_per_task, demand.tasks_per_node));
  }
  if (asked.spread && demand.max_nodes == 0) {
    demand.max_nodes = std::min(demand.tasks, static_cast<Count>(site.node_count()));
  }
  demand.tasks_per_core = asked.tasks_per_core.value_or(site.cluster.flags.select.one_task_per_core ? 1 : 0);
  if (asked.tasks_per_core == any_tasks_per_core) demand.tasks_per_core = 0;
  demand.threads_per_core = asked.threads_per_core.value_or(0);
  demand.cores_per_socket = asked.cores_per_socket.value_or(0);
  demand.binds_gres =
      asked.enforce_binding || (site.cluster.flags.select.binds_gres && !asked.disable_binding);
  demand.parts_sliced_gpus =
      asked.one_task_per_sharing.value_or(site.cluster.flags.select.one_task_per_sharing);
  settle_sharing(site, demand);

  demand.submitted_memory = demand.memory = memory_asked(asked, *demand.rules);
  demand.submitted_cpus = demand.min_cpus;
  demand.exceeds_max_memory = !obey_memory_limit(site, demand);
  demand.least_memory = times(
      demand.memory.megabytes,
      demand.memory.per_cpu ? std::max({demand.tasks_per_node, demand.cpus_per_node, demand.cpus_per_task})
                            : 1);
  apply_gpu_defaults(site, demand);
  set_goal(site, demand);
  follow_topology(site, demand);
  demand.least_tasks = least_tasks_of(demand);
  set_floors(site, demand);
  demand.minds_sockets = demand.rules->unit == ConsumableUnit::socket ||
                         demand.rules->max_cpus_per_socket != boundless || demand.tasks_per_socket != 0 ||
                         demand.sockets_per_node != 0 || demand.cores_per_socket != 0;
}

}  // namespace confc::scheduling
