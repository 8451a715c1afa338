#include "scheduler/select/offer/offer.h"

#include <algorithm>
#include <vector>

#include "scheduler/select/offer/gres_offer.h"

namespace confc::scheduling {
namespace {

// A node's free cores, reduced to the numbers that decide how many CPUs it offers.
struct FreeCores {
  Count cores = 0;
  Count task_slots = boundless;  // under --ntasks-per-socket
  Count surplus = 0;             // the cores beyond those slots, which are not in `cores`
  Count partition_cpus = 0;      // what the job's partition holds there already
};

bool counts_as_taken(const Prospect& prospect, const Tenancy& tenancy) {
  const Demand& demand = prospect.demand;
  const bool is_own = tenancy.partition == demand.partition;
  // Where jobs are preempted, making room is the caller's business.
  if (!is_own && prospect.site.preempts) return true;
  const std::uint32_t tier = prospect.site.partitions[tenancy.partition].tier;
  switch (prospect.view.kind) {
    case View::Taken::tier_and_below:
      return tier <= demand.rules->tier;
    case View::Taken::tier:
      return tier == demand.rules->tier;
    case View::Taken::layer:
      return is_own && tenancy.layer == prospect.view.layer;
    default:
      return true;
  }
}

// Of the cores that are not on offer, those that count against the partition's limits on CPUs.
Bits charged_cores(const Prospect& prospect, NodeId node, const Bits& offered, bool counts_others) {
  const std::uint32_t partition = prospect.demand.partition;
  if (prospect.view.kind == View::Taken::idle || !prospect.occupancy.runs_jobs(partition))
    return Bits(offered.size(), counts_others) - offered;
  Bits cores(offered.size());
  for (const Tenancy& tenancy : prospect.occupancy.load(node).tenancies) {
    if (tenancy.partition == partition) cores |= tenancy.cores;
  }
  return cores - offered;
}

Count partition_cpus_of(const Prospect& prospect, const NodeShape& shape, NodeId node, const Bits& offered) {
  if (prospect.demand.rules->max_cpus_per_node == boundless) return 0;
  return charged_cores(prospect, node, offered, prospect.site.policy.cpu_limit_counts_others).count() *
         shape.cpus_per_core;
}

// Once a partition runs jobs, what other partitions use of a socket no longer closes it.
void close_used_sockets(const Prospect& prospect, NodeId node, const Bits& offered,
                        std::vector<Count>& counts) {
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  const Bits reserved = Bits(offered.size(), true) - shape.usable_cores() - offered;
  const std::vector<Count> used =
      shape.count_by_socket(charged_cores(prospect, node, offered, true) | reserved);
  for (std::size_t socket = 0; socket < counts.size(); ++socket) {
    if (used[socket] > 0) counts[socket] = 0;
  }
}

// A socket on which the partition has MaxCPUsPerSocket offers nothing. Any other offers that many again.
void obey_socket_limit(const Prospect& prospect, NodeId node, const Bits& offered,
                       std::vector<Count>& counts) {
  const Count limit = prospect.demand.rules->max_cpus_per_socket;
  if (limit == boundless) return;
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  const std::vector<Count> charged = shape.count_by_socket(
      charged_cores(prospect, node, offered, prospect.site.policy.socket_limit_counts_others));
  for (std::size_t socket = 0; socket < counts.size(); ++socket) {
    const bool is_full = charged[socket] * shape.cpus_per_core >= limit;
    counts[socket] = is_full ? 0 : std::min(counts[socket], limit / shape.cpus_per_core);
  }
}

// Drops the cores that the job's rules for sockets forbid, and notes how many tasks the rest hold.
void obey_socket_rules(const Prospect& prospect, NodeId node, Bits& cores, FreeCores& room) {
  const Demand& demand = prospect.demand;
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  const Count per_core = demand.cpus_per_core(shape);
  std::vector<Count> counts = shape.count_by_socket(cores);
  if (demand.rules->unit == ConsumableUnit::socket) close_used_sockets(prospect, node, cores, counts);
  obey_socket_limit(prospect, node, cores, counts);
  Count sockets = 0;
  room.task_slots = 0;
  for (Count& count : counts) {
    if (count < demand.cores_per_socket) count = 0;
    if (count > 0) ++sockets;
    room.task_slots += std::min(count * per_core, or_else(demand.tasks_per_socket, boundless));
    if (demand.tasks_per_socket != 0) {
      const Count most = divide_up(times(demand.tasks_per_socket, demand.cpus_per_task), per_core);
      room.surplus += std::max<Count>(count - most, 0);
      count = std::min(count, most);
    }
  }
  shape.keep_by_socket(cores, counts);
  const bool is_possible = sockets >= demand.sockets_per_node &&
                           demand.tasks_per_socket <= shape.cores_per_socket * shape.cpus_per_core;
  if (!is_possible) cores.clear();
}

// The CPUs of the free cores that are put forward, before limits and memory.
Count cpus_put_forward(const Prospect& prospect, const CoreUse& use, const FreeCores& room) {
  const Demand& demand = prospect.demand;
  const Count all = room.cores * use.per_core;
  Count tasks = std::min(all, room.task_slots);
  if (all < demand.cpus_per_node || (tasks < demand.tasks_per_node && !demand.asked->overcommit)) return 0;
  Count cpus = use.cpus_in(room.cores);
  if (!prospect.site.policy.offers_only_task_cpus || !demand.gres.empty()) return cpus;

  if (demand.tasks_per_node != 0 && demand.sharing != NodeSharing::whole_node) {
    tasks = std::min(tasks, demand.tasks_per_node);
  }
  Count usable = tasks;
  if (demand.cpus_per_task > 1) {
    const Count whole_tasks = use.cpus_in(room.cores + room.surplus) / demand.cpus_per_task;
    usable = times(std::min(use.ragged_task != 0 ? boundless : tasks, whole_tasks), demand.cpus_per_task);
  }
  if (demand.cpus_follow_memory) usable = std::max(usable, demand.cpus_per_node);
  cpus = std::min(cpus, usable);
  return usable >= demand.cpus_per_node ? cpus : 0;
}

Count within_partition_limit(const Demand& demand, const NodeShape& shape, const FreeCores& room,
                             Count cpus) {
  const Count allowed = demand.rules->max_cpus_per_node - room.partition_cpus;
  if (room.cores * shape.cpus_per_core <= allowed) return cpus;
  return demand.takes_whole_nodes ? 0 : std::clamp<Count>(allowed, 0, cpus);
}

Count within_memory(const Demand& demand, const NodeShape& shape, Count memory, Count cpus) {
  if (!demand.rules->counts_memory) return cpus;
  if (!demand.memory.per_cpu) {
    return memory >= or_else(demand.least_memory, shape.memory) ? cpus : 0;
  }
  const ConsumableUnit unit = demand.rules->unit;
  const Count each = demand.memory.megabytes;
  if (demand.takes_whole_nodes && times(each, cpus) > memory) return 0;
  if (unit != ConsumableUnit::cpu && demand.tasks_per_core == 1 && demand.cpus_per_task == 1) {
    cpus = std::min(cpus, memory / times(each, shape.cpus_per_core));
  } else if (times(each, cpus) > memory) {
    // CPUs are given up a core or a socket at a time.
    Count step = unit == ConsumableUnit::core     ? shape.cpus_per_core
                 : unit == ConsumableUnit::socket ? shape.cpus_per_core * shape.cores_per_socket
                                                  : 1;
    if (demand.tasks_per_core != 0 || demand.threads_per_core != 0) {
      step = std::min(step, demand.cpus_per_core(shape));
    }
    cpus = std::max<Count>(0, cpus - divide_up(cpus - memory / each, step) * step);
  }
  return demand.cpus_per_task > 1 ? cpus - cpus % demand.cpus_per_task : cpus;
}

// select/linear gives whole nodes, and checks only their memory.
Count linear_cpus(const Prospect& prospect, const NodeShape& shape, NodeId node) {
  const Demand& demand = prospect.demand;
  if (demand.rules->counts_memory && prospect.view.kind != View::Taken::idle) {
    const Count needed = times(demand.memory.megabytes, demand.memory.per_cpu ? shape.cpus : 1);
    if (or_else(needed, shape.real_memory) > prospect.free_memory(node)) return 0;
  }
  return std::min(shape.cpus, or_else(times(demand.tasks_per_node, demand.cpus_per_task), boundless));
}

// Jobs that keep their cores to themselves stay apart from other partitions that can oversubscribe.
bool has_bad_company(const Prospect& prospect, NodeId node) {
  if (prospect.demand.sharing != NodeSharing::own_cores || !prospect.occupancy.layered.test(node))
    return false;
  const SiteRules& site = prospect.site;
  const std::vector<Tenancy>& tenancies = prospect.occupancy.load(node).tenancies;
  const auto is_other_sharer = [&](std::uint32_t partition) {
    return partition != prospect.demand.partition && site.partitions[partition].layers > 1;
  };
  if (site.policy.shuns_only_willing_jobs && std::ranges::none_of(tenancies, &Tenancy::is_willing))
    return false;
  for (std::uint32_t partition = 0; site.policy.shuns_from_afar && partition < site.partitions.size();
       ++partition) {
    if (is_other_sharer(partition) && prospect.occupancy.runs_jobs(partition)) return true;
  }
  return std::ranges::any_of(tenancies, is_other_sharer, &Tenancy::partition);
}

struct OfferedCpus {
  Count cpus = 0;
  NodeFilter refused_by = NodeFilter::none;
};

OfferedCpus finish_offer(const Prospect& prospect, const NodeShape& shape, NodeId node, const FreeCores& room,
                         Count cpus) {
  const Demand& demand = prospect.demand;
  // select/cons_res takes any node with a CPU to give, and leaves the rest to the choice.
  Count least = 1;
  Count least_with_memory = 1;
  if (prospect.site.plugin != SelectPlugin::cons_res) {
    const Count job_tasks = demand.max_nodes == 1 && !demand.asked->overcommit ? demand.tasks : 0;
    least = times(or_else(demand.tasks_per_node, or_else(job_tasks, 1)), demand.cpus_per_task);
    if (!demand.asked->overcommit) least_with_memory = times(demand.least_tasks, demand.cpus_per_task);
    least = std::max(least, least_with_memory);
  }
  if (cpus < least) return {0, NodeFilter::cpus};
  if (!prospect.sees_idle(node)) {
    if (has_bad_company(prospect, node)) return {0, NodeFilter::sharing};
    if (demand.rules->counts_memory && prospect.free_memory(node) < demand.least_memory)
      return {0, NodeFilter::memory};
  }
  if (demand.threads_per_core > shape.cpus_per_core && demand.tasks_per_core == 0)
    return {0, NodeFilter::task_layout};
  cpus = within_partition_limit(demand, shape, room, cpus);
  if (cpus < least) return {0, NodeFilter::partition_cpus};
  cpus = within_memory(demand, shape, prospect.free_memory(node), cpus);
  return cpus < least_with_memory ? OfferedCpus{0, NodeFilter::memory} : OfferedCpus{cpus};
}

}  // namespace

CoreUse::CoreUse(const Demand& demand, const NodeShape& shape) : per_core(demand.cpus_per_core(shape)) {
  if (demand.tasks_per_core == 1 && demand.cpus_per_task > per_core && !demand.fills_cores) {
    ragged_task = demand.cpus_per_task;
  }
}

Count CoreUse::cpus_in(Count cores) const {
  if (ragged_task == 0) return cores * per_core;
  const Count task_cores = divide_up(ragged_task, per_core);
  return cores / task_cores * ragged_task + cores % task_cores * per_core;
}

Count CoreUse::cores_for(Count cpus) const {
  if (ragged_task == 0) return divide_up(cpus, per_core);
  return cpus / ragged_task * divide_up(ragged_task, per_core) + divide_up(cpus % ragged_task, per_core);
}

Count Prospect::free_memory(NodeId node) const {
  return view.kind == View::Taken::idle ? site.hardware.shape_of(node).memory : occupancy.spare(node).memory;
}

Count Prospect::free_of_device(NodeId node, std::size_t at) const {
  const std::vector<NodeDevice>& devices = site.hardware.shape_of(node).devices;
  const NodeDevice& device = devices[at];
  if (sees_idle(node)) return device.count;
  const std::vector<Count>& in_use = occupancy.load(node).devices;
  // A GPU is given out either whole or in slices, which follow the GPUs.
  if (devices.back().slice && device.index && (device.gpu || device.slice)) {
    for (std::size_t other = 0; other < devices.size(); ++other) {
      const bool is_rival =
          devices[other].name != device.name && (devices[other].gpu || devices[other].slice);
      if (is_rival && devices[other].index == device.index && in_use[other] > 0) return 0;
    }
  }
  for (std::size_t other = 0; device.one_at_a_time && in_use[at] == 0 && other < devices.size(); ++other) {
    if (devices[other].name == device.name && in_use[other] > 0) return 0;
  }
  return device.count - in_use[at];
}

Bits free_cores_of(const Prospect& prospect, const NodeShape& shape, NodeId node) {
  if (prospect.view.kind == View::Taken::every_job) return prospect.occupancy.load(node).free_cores;
  Bits cores = shape.usable_cores();
  if (prospect.view.kind == View::Taken::idle) return cores;
  for (const Tenancy& tenancy : prospect.occupancy.load(node).tenancies) {
    if (counts_as_taken(prospect, tenancy)) cores -= tenancy.cores;
  }
  return cores;
}

Offer offer_of(const Prospect& prospect, NodeId node) {
  const Demand& demand = prospect.demand;
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  Offer offer;
  // A whole node comes with all its GRES.
  if (demand.takes_whole_nodes && prospect.site.plugin != SelectPlugin::linear && !prospect.sees_idle(node) &&
      std::ranges::any_of(prospect.occupancy.load(node).devices, [](Count used) { return used > 0; })) {
    return {.refused_by = NodeFilter::sharing};
  }
  if (prospect.site.plugin == SelectPlugin::linear) {
    offer.cores = shape.usable_cores();
    offer.cpus = linear_cpus(prospect, shape, node);
    if (offer.cpus == 0) return {.refused_by = NodeFilter::memory};
  } else {
    offer.cores = free_cores_of(prospect, shape, node);
    if (demand.takes_whole_nodes && offer.cores.count() < shape.usable_core_count())
      return {.refused_by = NodeFilter::sharing};
    if (demand.reserves_cores) offer.cores = demand.usable_cores(prospect.site, shape);
    if (demand.binds_gres) keep_bound_sockets(prospect, node, offer.cores);
    FreeCores room{.partition_cpus = partition_cpus_of(prospect, shape, node, offer.cores)};
    if (demand.minds_sockets) obey_socket_rules(prospect, node, offer.cores, room);
    room.cores = offer.cores.count();
    const CoreUse use(demand, shape);
    const Count cpus = cpus_put_forward(prospect, use, room);
    if (const Count cores = use.cores_for(cpus); cores < room.cores) {
      offer.cores.keep_first(static_cast<std::uint32_t>(cores), 0, shape.cores());
    }
    const Count most = demand.reserves_cores ? shape.cpus - demand.asked->specialized_threads : boundless;
    const auto [offered, refused_by] = finish_offer(prospect, shape, node, room, std::min(cpus, most));
    if (offered == 0) return {.refused_by = refused_by};
    offer.cpus = offered;
  }
  if (!demand.gres.empty()) offer_gres(prospect, node, offer);
  offer.usable_cpus = offer.cpus;
  return offer;
}

Count cpus_offered(const Prospect& prospect, NodeId node) {
  const Demand& demand = prospect.demand;
  if (prospect.view.kind != View::Taken::every_job || demand.minds_sockets || demand.takes_whole_nodes ||
      !demand.gres.empty() || demand.rules->limits_cpus()) {
    return offer_of(prospect, node).cpus;
  }
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  const FreeCores room{.cores = prospect.occupancy.spare(node).cores};
  return finish_offer(prospect, shape, node, room, cpus_put_forward(prospect, CoreUse(demand, shape), room))
      .cpus;
}

AmountBand memory_alike(const Demand& demand, const NodeShape& shape) {
  AmountBand band;
  if (!demand.rules->counts_memory) return band;
  // Offers tell apart only how often a node's memory holds `each`, up to `most` times.
  const auto count_in = [&](Count each, Count most) {
    if (each == 0) return;
    const bool is_plenty = shape.memory >= times(each, most);
    const Count held = is_plenty ? most : shape.memory / each;
    band.least = std::max(band.least, times(held, each));
    if (!is_plenty) band.most = std::min(band.most, (held + 1) * each - 1);
  };
  if (demand.memory.per_cpu) {
    // With one task a core, each CPU of the job brings the memory of its whole core.
    const Count charged = demand.tasks_per_core == 1 ? demand.cpus_per_core(shape) : 1;
    count_in(demand.memory.megabytes, shape.cores() * shape.cpus_per_core * charged);
  } else {
    count_in(demand.least_memory, 1);
  }
  for (const GresNeed& need : demand.gres) count_in(need.memory_each, boundless);
  return band;
}

Count unused_cpus(const Prospect& prospect, NodeId node) {
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  if (prospect.view.kind == View::Taken::every_job)
    return prospect.occupancy.spare(node).cores * shape.cpus_per_core;
  return free_cores_of(prospect, shape, node).count() * shape.cpus_per_core;
}

}  // namespace confc::scheduling
