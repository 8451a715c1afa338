#include "scheduler/select/offer/gres_offer.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace confc::scheduling {
namespace {

Count sum_of(const std::vector<Count>& counts) {
  return std::accumulate(counts.begin(), counts.end(), Count{0});
}

Count tied_cpus_each(const Demand& demand, const GresNeed& need) {
  return or_else(need.cpus_each,
                 or_else(times(need.tasks_each, demand.cpus_per_task), need.default_cpus_each));
}

GresOffer count_free(const Prospect& prospect, NodeId node, const GresNeed& need,
                     const std::vector<Count>& cores) {
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  GresOffer gres{.by_socket = std::vector<Count>(shape.sockets)};
  Count largest_slice = 0;
  for (std::size_t at = 0; at < shape.devices.size(); ++at) {
    const NodeDevice& device = shape.devices[at];
    if (!need.matches(device)) continue;
    const Count free = prospect.free_of_device(node, at);
    if (device.slice) largest_slice = std::max(largest_slice, free);
    if (device.socket == any_socket) {
      gres.anywhere += free;
    } else if (cores[device.socket] > 0 || !prospect.demand.binds_gres) {
      gres.by_socket[device.socket] += free;
    }
  }
  if (need.per_socket != 0) {
    for (Count& count : gres.by_socket) count = count < need.per_socket ? 0 : need.per_socket;
  }
  gres.total = gres.anywhere + sum_of(gres.by_socket);
  // Slices come from one GPU, but the test on submission overlooks that.
  if (!prospect.site.slices_span_gpus && prospect.view.kind != View::Taken::idle)
    gres.most = need.per_task == 0 ? largest_slice : largest_slice - largest_slice % need.per_task;
  return gres;
}

// See Policy::ranks_by_stranded_gpus.
Count stranded_after_first(const Prospect& prospect, NodeId node, const GresNeed& need,
                           const std::vector<Count>& cores) {
  if (!prospect.site.policy.ranks_by_stranded_gpus || !prospect.demand.binds_gres) return 0;
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  Count stranded = 0;
  bool has_first = false;
  for (std::size_t at = 0; at < shape.devices.size(); ++at) {
    const NodeDevice& device = shape.devices[at];
    const Count free = need.matches(device) ? prospect.free_of_device(node, at) : 0;
    if (device.socket == any_socket || cores[device.socket] > 0) {
      has_first |= free > 0;
    } else if (has_first) {
      stranded += free;
    }
  }
  return stranded;
}

// The sockets that a node's tasks need, where that is plain: one for a single CPU.
Count sockets_for_tasks(const Demand& demand) {
  const Count nodes = std::max<Count>(demand.min_nodes, 1);
  const Count cpus = std::max(demand.min_cpus, times(demand.tasks, demand.cpus_per_task));
  const Count tied = demand.asked->cpus_per_gpu ? demand.gres_cpus(nodes, demand.tasks) : 0;
  if (cpus / nodes <= 1 && tied / nodes <= 1) return 1;
  return demand.tasks_per_socket != 0 ? divide_up(demand.tasks / nodes, demand.tasks_per_socket) : boundless;
}

// Applies what CPUs and memory allow. It names what leaves less than a node must supply, if anything does.
NodeFilter bound_by_node(const Prospect& prospect, NodeId node, const GresNeed& need, Count cpus,
                         GresOffer& gres) {
  const Demand& demand = prospect.demand;
  const bool is_whole = demand.takes_whole_nodes;
  const Count at_once = std::max({Count{1}, need.per_node, need.per_task, need.per_socket});
  const Count sockets = need.per_socket == 0 ? 0 : sockets_for_tasks(demand);
  const Count least =
      std::max({at_once, is_whole ? gres.total : 0, times(need.per_task, demand.tasks_per_node),
                sockets == boundless ? 0 : times(need.per_socket, sockets)});
  Count most = or_else(gres.most, boundless);
  if (!is_whole) most = std::min(most, or_else(need.per_node, or_else(need.per_job, boundless)));
  if (gres.total < least || most < least) return NodeFilter::gres;
  if (need.memory_each != 0 && demand.rules->counts_memory) {
    const Count fed = prospect.free_memory(node) / need.memory_each;
    if (fed < least) return NodeFilter::memory;
    gres.total = std::min({gres.total, or_else(gres.most, boundless), fed});
    most = std::min(most, fed);
  }
  if (const Count each = tied_cpus_each(demand, need); each != 0) {
    if (!is_whole || need.tasks_each == 0) most = std::min(most, cpus / each);
    if (cpus / each < at_once || most < least) return NodeFilter::cpus;
  }
  gres.most = most == boundless ? 0 : most;
  return NodeFilter::none;
}

// The CPUs for each device that the job's counts imply, where they divide evenly.
Count implied_cpus_each(const Demand& demand, const GresNeed& need) {
  if (demand.tasks == 0 || need.per_job == 0) return 0;
  if (demand.tasks % need.per_job == 0) return times(demand.tasks / need.per_job, demand.cpus_per_task);
  const Count per_task = need.per_job / demand.tasks;
  const bool divides = need.per_job % demand.tasks == 0 && demand.cpus_per_task % per_task == 0;
  return divides ? demand.cpus_per_task / per_task : 0;
}

Count most_tasks_on(const Prospect& prospect, const NodeShape& shape, Count cpus) {
  const Demand& demand = prospect.demand;
  Count tasks = boundless;
  if (demand.tasks_per_node != 0) {
    tasks = demand.tasks_per_node;
  } else if (demand.tasks_per_socket != 0) {
    tasks = times(demand.tasks_per_socket, shape.sockets);
  } else if (demand.tasks_per_core != 0) {
    tasks = times(demand.tasks_per_core, shape.usable_core_count());
  } else if (demand.tasks == 1 || (demand.tasks == demand.min_nodes && demand.tasks == demand.max_nodes)) {
    tasks = 1;
  } else if (demand.max_nodes == 1) {
    tasks = or_else(demand.tasks, boundless);
  } else if (demand.asked->tasks_per_gpu) {
    tasks = demand.min_nodes == demand.max_nodes ? demand.least_tasks : demand.tasks;
  }
  if (prospect.site.policy.gres_bound_by_job_tasks) tasks = std::min(tasks, or_else(demand.tasks, boundless));
  return demand.asked->overcommit ? tasks : std::min(tasks, cpus / demand.cpus_per_task);
}

// The cores of one node, cut down need by need: first to the sockets that hold the devices, then to as many
// as the tasks can use.
class Narrowing {
 public:
  Narrowing(const Prospect& prospect, const NodeShape& shape, const GresProgress& progress,
            const Offer& offer)
      : demand_(prospect.demand),
        policy_(prospect.site.policy),
        progress_(progress),
        stays_near_(progress.near_only || demand_.binds_gres),
        threads_(std::min(shape.cpus_per_core, or_else(demand_.threads_per_core, boundless))),
        per_core_(policy_.gres_bounds_tasks ? threads_ : shape.cpus_per_core),
        anchors_(shape.sockets),
        cores(shape.count_by_socket(offer.cores)),
        cpus(offer.cpus),
        tasks(most_tasks_on(prospect, shape, offer.cpus)) {}

  bool serve(const GresNeed& need, Count found, GresOffer& gres) {
    const Count stated = tied_cpus_each(demand_, need);
    const bool may_imply = stated == 0 && policy_.gres_bounds_tasks && progress_.near_only;
    const Count each = may_imply ? implied_cpus_each(demand_, need) : stated;
    const std::optional<Count> wanted = wanted_here(need, found, gres);
    if (!wanted) return false;

    if (policy_.gres_leaves_rest && demand_.binds_gres && stated == 0) forget_narrow_sockets(need, gres);
    Count reach = anchor_sockets(need, gres, *wanted, each);
    if (each != 0) reach = std::min({reach, cpus / each, *wanted});
    if (policy_.gres_leaves_rest) reach = std::min({reach, *wanted, or_else(need.per_node, boundless)});
    if (reach < std::max({Count{1}, need.per_node, need.per_task}) || !bound_tasks(need, each, reach))
      return false;
    for (std::size_t socket = 0; stays_near_ && socket < cores.size(); ++socket) {
      if (!anchors_[socket]) drop(socket, cores[socket]);
    }
    if (tasks != boundless && !keep_enough_cores(need, each, reach)) return false;

    if (each != 0) gres.total = std::min(gres.total, cpus / each);
    if (gres.total < std::max(need.per_node, need.per_task)) return false;
    if (policy_.gres_leaves_rest) gres.total = std::min(gres.total, reach);
    return true;
  }

 private:
  Count core_floor() const { return divide_up(times(demand_.least_tasks, demand_.cpus_per_task), per_core_); }

  // How many this node should supply; empty when that cannot suit the job.
  std::optional<Count> wanted_here(const GresNeed& need, Count found, const GresOffer& gres) const {
    Count rest = need.per_job - found;
    if (policy_.gres_leaves_rest && need.per_job != 0) {
      rest = rest > 0 ? rest - (std::max<Count>(progress_.nodes_left, 1) - 1)
                      : std::max({Count{1}, need.per_node, need.per_task});
    }
    if (policy_.gres_bound_by_job_tasks && need.per_task != 0 && rest >= 0) {
      if (times(need.per_task, demand_.least_tasks) > rest) return std::nullopt;
      rest = std::min(rest, times(need.per_task, tasks));
    }
    const Count wanted = gres.most == 0 ? boundless : rest > 0 ? std::min(rest, gres.most) : gres.most;
    if (std::max(need.per_node, times(need.per_socket, demand_.sockets_per_node)) > wanted)
      return std::nullopt;
    return wanted;
  }

  // Under enforce-binding, a socket too small for one device's share of the tasks stays out in every attempt.
  void forget_narrow_sockets(const GresNeed& need, GresOffer& gres) const {
    const Count each = need.slice ? 0 : implied_cpus_each(demand_, need);
    for (std::size_t socket = 0; socket < cores.size() && gres.anywhere == 0; ++socket) {
      if (cores[socket] * per_core_ < each) gres.total -= std::exchange(gres.by_socket[socket], 0);
    }
  }

  // A socket whose cores were too few for --gpus-per-socket in the first attempt stays out in later ones.
  bool recalls_narrow_sockets(const GresNeed& need) const {
    return need.per_socket != 0 && policy_.gres_leaves_rest &&
           !(policy_.one_node_first_fit && demand_.goal.max_nodes == 1);
  }

  // Marks the sockets whose devices will be used, those with the most free cores first. It gives the number
  // of devices within reach.
  Count anchor_sockets(const GresNeed& need, GresOffer& gres, Count wanted, Count each) {
    std::vector<std::size_t> order(cores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
      return std::pair(-cores[a], a) < std::pair(-cores[b], b);
    });
    const Count enough = std::min(wanted, or_else(need.per_node, boundless));
    Count reach = gres.anywhere;
    for (const std::size_t socket : order) {
      Count near = gres.by_socket[socket];
      if ((stays_near_ || recalls_narrow_sockets(need)) && each != 0)
        near = std::min(near, cores[socket] * per_core_ / each);
      if (policy_.gres_leaves_rest && gres.anywhere + near < need.per_socket) {
        gres.total -= std::exchange(gres.by_socket[socket], 0);
      }
      if (progress_.near_only && gres.anywhere + near < std::max<Count>(need.per_socket, 1)) {
        drop(socket, sum_of(cores) - core_floor());
      }
      if (stays_near_ && cores[socket] == 0) continue;
      const bool counts = near > 0 || (policy_.keeps_least_cores && !demand_.binds_gres);
      if (gres.anywhere > 0 || (counts && reach < enough)) anchors_[socket] = true;
      reach += near;
    }
    return reach;
  }

  bool bound_tasks(const GresNeed& need, Count each, Count& reach) {
    const Count least = demand_.least_tasks;
    if (policy_.gres_bounds_tasks && each != 0) {
      const Count tied = times(each, reach);
      const bool is_short = tied < std::max(times(least, demand_.cpus_per_task), demand_.cpus_per_node);
      tasks = is_short ? least : std::min(tasks, tied / demand_.cpus_per_task);
    }
    if (need.per_task != 0) tasks = std::min(tasks, reach / need.per_task);
    if (need.tasks_each != 0 && policy_.gres_leaves_rest) {
      // Each GPU comes with all its tasks.
      tasks = std::min(tasks / need.tasks_each, reach) * need.tasks_each;
      if (need.per_node == 0) reach = tasks / need.tasks_each;
    } else if (need.tasks_each != 0) {
      tasks = std::min(tasks, times(reach, need.tasks_each));
    }
    if (policy_.gres_leaves_rest && need.per_task != 0 && need.per_node == 0) reach = tasks * need.per_task;
    if (tasks != boundless) tasks -= tasks % least;
    return tasks > 0;
  }

  bool keep_enough_cores(const GresNeed& need, Count each, Count& reach) {
    const Count per_task = demand_.tasks_per_core == 1 ? divide_up(demand_.cpus_per_task, threads_) * threads_
                                                       : demand_.cpus_per_task;
    const Count have = sum_of(cores);
    tasks = std::min(tasks, std::max(have * threads_ / per_task, demand_.least_tasks - 1));
    Count needed = times(tasks, per_task);
    if (tasks >= demand_.least_tasks) needed = divide_up(needed, threads_);
    if (policy_.gres_leaves_rest && need.per_task != 0 && need.per_node == 0) {
      reach = std::min(reach, tasks * need.per_task);
    }
    if (policy_.gres_leaves_rest && need.tasks_each != 0 && need.per_node == 0)
      reach = std::min(reach, tasks / need.tasks_each);
    const Count anchor_count = std::ranges::count(anchors_, true);
    if (each != 0) {
      const Count devices = or_else(need.per_node, or_else(need.per_socket * anchor_count,
                                                           or_else(times(need.per_task, tasks), reach)));
      if (policy_.gres_bounds_tasks) tasks = std::min(tasks, times(devices, each));
      needed = std::max(needed, divide_up(times(devices, each), per_core_));
    }
    const bool is_bound = demand_.binds_gres;
    if (is_bound) needed = std::max(needed, anchor_count);
    if (tasks == 0 || needed > have || (is_bound && needed * threads_ > cpus)) return false;

    if (demand_.rules->unit != ConsumableUnit::socket || !policy_.gres_leaves_rest) {
      shed(false, needed);
      shed(true, needed);
    }
    // --ntasks-per-gpu sets DefCpuPerGPU aside here.
    const Count stated = need.tasks_each != 0 ? need.cpus_each : need.stated_cpus_each();
    if (is_bound || (policy_.gres_bounds_tasks && stated != 0)) {
      least_cores = std::min(or_else(least_cores, boundless), needed);
    }
    return true;
  }

  // Gives up cores until `target` are left: whole other sockets in order, or evenly from the anchors.
  void shed(bool from_anchors, Count target) {
    if (!from_anchors) {
      for (std::size_t socket = 0; socket < cores.size(); ++socket) {
        if (!anchors_[socket]) drop(socket, sum_of(cores) - target);
      }
      return;
    }
    for (Count surplus = sum_of(cores) - target; surplus > 0; --surplus) {
      std::size_t fullest = cores.size();
      for (std::size_t socket = 0; socket < cores.size(); ++socket) {
        if (anchors_[socket] && cores[socket] > (fullest == cores.size() ? 0 : cores[fullest]))
          fullest = socket;
      }
      if (fullest == cores.size()) break;
      --cores[fullest];
    }
    fit_cpus_to_cores();
  }

  void drop(std::size_t socket, Count count) {
    cores[socket] -= std::clamp<Count>(count, 0, cores[socket]);
    fit_cpus_to_cores();
  }

  void fit_cpus_to_cores() {
    const Count surplus = std::max<Count>(cpus - sum_of(cores) * per_core_, 0);
    cpus = std::max<Count>(
        cpus - (policy_.sheds_whole_cores ? divide_up(surplus, per_core_) * per_core_ : surplus), 0);
  }

  const Demand& demand_;
  const Policy& policy_;
  const GresProgress& progress_;
  bool stays_near_;
  Count threads_;
  Count per_core_;
  std::vector<bool> anchors_;

 public:
  std::vector<Count> cores;  // by socket
  Count cpus;
  Count tasks;
  Count least_cores = 0;
};

}  // namespace

void keep_bound_sockets(const Prospect& prospect, NodeId node, Bits& cores) {
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  std::vector<Count> counts = shape.count_by_socket(cores);
  for (const GresNeed& need : prospect.demand.gres) {
    const auto is_tracked = [&](const NodeDevice& device) {
      return need.matches(device) && device.is_tracked;
    };
    if (std::ranges::none_of(shape.devices, is_tracked)) continue;
    const std::vector<Count> near = count_free(prospect, node, need, counts).by_socket;
    std::vector<std::size_t> useful;
    for (std::size_t socket = 0; socket < counts.size(); ++socket) {
      // Devices without Cores are on no socket, so with a count per socket they never do.
      if (near[socket] < need.per_socket) counts[socket] = 0;
      if (near[socket] > 0) useful.push_back(socket);
    }
    if (need.per_job == 0 || need.per_socket != 0 || !prospect.site.policy.binds_to_fewest_sockets) continue;
    std::ranges::stable_sort(useful, {}, [&](std::size_t socket) { return near[socket]; });
    const Count surplus = std::ssize(useful) - sockets_for_tasks(prospect.demand);
    for (Count at = 0; at < surplus; ++at) counts[useful[at]] = 0;
  }
  shape.keep_by_socket(cores, counts);
}

void offer_gres(const Prospect& prospect, NodeId node, Offer& offer) {
  const Demand& demand = prospect.demand;
  const std::vector<Count> cores = prospect.site.hardware.shape_of(node).count_by_socket(offer.cores);
  for (const GresNeed& need : demand.gres) {
    GresOffer gres = count_free(prospect, node, need, cores);
    Count near = gres.total + stranded_after_first(prospect, node, need, cores);
    for (std::size_t socket = 0; socket < cores.size(); ++socket) {
      if (cores[socket] == 0) near -= gres.by_socket[socket];
    }
    if (const NodeFilter lack = bound_by_node(prospect, node, need, offer.cpus, gres);
        lack != NodeFilter::none) {
      const auto at = static_cast<std::uint32_t>(lack == NodeFilter::gres ? offer.gres.size() : 0);
      offer = {.refused_by = lack, .refused_gres = at};
      return;
    }
    if (need.gpu) offer.near_gpus += std::min(near, or_else(gres.most, boundless));
    offer.gres.push_back(std::move(gres));
  }
}

void narrow_to_gres(const Prospect& prospect, NodeId node, const GresProgress& progress, Offer& offer) {
  const Demand& demand = prospect.demand;
  if (offer.cpus == 0 || demand.gres.empty() || prospect.site.plugin == SelectPlugin::linear) return;
  const NodeShape& shape = prospect.site.hardware.shape_of(node);
  Narrowing narrowing(prospect, shape, progress, offer);
  offer.usable_cpus = 0;
  // Devices that belong to sockets choose first.
  for (const bool has_sockets : {true, false}) {
    for (std::size_t at = 0; at < demand.gres.size(); ++at) {
      if ((offer.gres[at].anywhere == 0) != has_sockets) continue;
      if (demand.gres[at].count_only && prospect.site.policy.only_devices_choose_cores) continue;
      if (!narrowing.serve(demand.gres[at], progress.found[at], offer.gres[at])) return;
    }
  }
  shape.keep_by_socket(offer.cores, narrowing.cores);
  offer.most_tasks = narrowing.tasks;
  offer.least_cpus = narrowing.least_cores * demand.cpus_per_core(shape);
  offer.usable_cpus = narrowing.cpus;
  const bool follows_gres = std::ranges::any_of(demand.gres, &GresNeed::stated_cpus_each);
  if (!follows_gres && (demand.cpus_per_task > 1 || !prospect.site.cluster.flags.select.one_task_per_core)) {
    const Count floor = prospect.site.policy.gres_bounds_tasks ? offer.least_cpus : 0;
    offer.usable_cpus =
        std::min(narrowing.cpus, std::max(times(narrowing.tasks, demand.cpus_per_task), floor));
  }
}

}  // namespace confc::scheduling
