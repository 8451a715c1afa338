#include "scheduler/select/layout/devices.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

namespace confc::scheduling {
namespace {

enum class SliceRule { one_gpu, one_new_gpu, any_gpus };

// The free devices of one node, and those that the job has taken.
class Shelf {
 public:
  Shelf(const Prospect& prospect, const NodeShare& share)
      : shape_(prospect.site.hardware.shape_of(share.node)),
        cores_(shape_.count_by_socket(share.cores)),
        taken_(shape_.devices.size()),
        order_(taken_.size()),
        follows_cores_(prospect.site.policy.devices_follow_cores) {
    std::iota(order_.begin(), order_.end(), 0);
    free_.reserve(taken_.size());
    for (std::size_t at = 0; at < taken_.size(); ++at)
      free_.push_back(prospect.free_of_device(share.node, at));
  }

  int sockets() const { return static_cast<int>(shape_.sockets); }
  Count cores_on(int socket) const { return cores_[socket]; }
  Count cores() const { return std::accumulate(cores_.begin(), cores_.end(), Count{0}); }
  Count cpus_per_core() const { return shape_.cpus_per_core; }

  // Takes up to `count` from one socket, or from the devices of none. It gives the number taken.
  Count take(const GresNeed& need, int socket, Count count) {
    Count left = count;
    for (std::size_t place = 0; place < order_.size() && left > 0; ++place) {
      const std::size_t at = order_[place];
      if (!is_on_offer(need, socket, at)) continue;
      left -= hand_over(at, left);
      if (!minds_links_ || shape_.devices[at].links.empty()) continue;
      reorder_by_links(at);
      place = 0;
    }
    return count - left;
  }

  // Shards or MPS: from one GPU near the given sockets if it has enough, else from a GPU further away.
  Count take_slices(const Prospect& prospect, const GresNeed& need, Count count, SliceRule rule) {
    if (prospect.site.slices_spread) {
      std::ranges::stable_sort(order_, std::greater(), [&](std::size_t at) {
        return static_cast<double>(free_[at] + taken_[at]) /
               static_cast<double>(std::max<Count>(shape_.devices[at].count, 1));
      });
    }
    Count left = count;
    for (const int socket : sockets_by_nearness(prospect.demand.binds_gres)) {
      for (const std::size_t at : order_) {
        if (left == 0 || !is_on_offer(need, socket, at)) continue;
        if (rule != SliceRule::any_gpus && free_[at] < left) continue;
        if (rule != SliceRule::one_new_gpu || taken_[at] == 0) left -= hand_over(at, left);
      }
    }
    return count - left;
  }

  // A job that asks for a count in all takes what is near, and then gives back all but the best linked pair
  // and what is linked best to the first of them.
  Count take_linked(const GresNeed& need, Count count) {
    minds_links_ = false;
    Count got = take_near(need, boundless);
    minds_links_ = true;
    std::vector<std::size_t> held;
    for (std::size_t at = 0; at < taken_.size(); ++at) {
      if (taken_[at] > 0 && need.matches(shape_.devices[at])) held.push_back(at);
    }
    if (got <= count) return got;
    std::pair best(held[0], held[1]);
    for (const std::size_t one : held) {
      for (const std::size_t other : held) {
        if (one < other && link(one, other) > link(best.first, best.second)) best = {one, other};
      }
    }
    std::erase(held, best.first);
    std::ranges::stable_sort(held, {}, [&](std::size_t at) { return link(best.first, at); });
    for (auto at = held.begin(); at != held.end() && got > count; ++at, --got)
      free_[*at] += std::exchange(taken_[*at], 0);
    return got;
  }

  // Like take(), but in the order of gres.conf whatever the links.
  Count take_first(const GresNeed& need, int socket, Count count) {
    Count left = count;
    for (std::size_t at = 0; at < free_.size(); ++at)
      left -= is_on_offer(need, socket, at) ? hand_over(at, left) : 0;
    return count - left;
  }

  // Takes from any socket those with the most links to what the job has so far.
  Count take_best_linked(const GresNeed& need, Count count, bool near_first) {
    std::vector<std::tuple<bool, Count, int, std::size_t>> order;
    for (std::size_t at = 0; at < free_.size(); ++at) {
      const int socket = shape_.devices[at].socket;
      if (!is_on_offer(need, socket, at)) continue;
      Count links = 0;
      for (std::size_t held = 0; held < taken_.size(); ++held) links += taken_[held] > 0 ? link(held, at) : 0;
      order.emplace_back(near_first && socket != any_socket && cores_[socket] == 0, -links, socket, at);
    }
    std::ranges::sort(order);
    Count left = count;
    for (const auto& [is_far, links, socket, at] : order) left -= hand_over(at, left);
    return count - left;
  }

  Count free_on(const GresNeed& need, int socket) const {
    Count count = 0;
    for (std::size_t at = 0; at < free_.size(); ++at) count += is_on_offer(need, socket, at) ? free_[at] : 0;
    return count;
  }

  void list_as_none(const GresNeed& need) {
    const auto device =
        std::ranges::find_if(shape_.devices, [&](const NodeDevice& each) { return need.matches(each); });
    listed_as_none_ = static_cast<std::size_t>(device - shape_.devices.begin());
  }

  bool has_links(const GresNeed& need) const {
    return std::ranges::any_of(shape_.devices, [&](const NodeDevice& device) {
      return need.matches(device) && !device.links.empty();
    });
  }

  Count take_from_sockets(const GresNeed& need, bool with_cores, Count count) {
    Count got = 0;
    for (int socket = 0; socket < sockets(); ++socket) {
      if ((cores_[socket] > 0) == with_cores) got += take(need, socket, count - got);
    }
    return got;
  }

  Count take_in_proportion(const GresNeed& need, Count count) {
    Count got = 0;
    for (int socket = 0; socket < sockets(); ++socket)
      got += take(need, socket, count * cores_[socket] / cores());
    return got;
  }

  // Takes what is near the job's cores.
  Count take_near(const GresNeed& need, Count count) {
    const Count got = take(need, any_socket, count);
    return got + take_from_sockets(need, true, count - got);
  }

  // Takes in the order of the sockets, wherever the cores are.
  Count take_any(const GresNeed& need, Count count) {
    Count got = 0;
    for (int socket = any_socket; socket < sockets(); ++socket) got += take(need, socket, count - got);
    return got;
  }

  // A job that takes a whole GPU does not also get its shards or MPS.
  // A GRES that is explicit on any node comes only as asked for, if the job asks for it.
  void take_everything(const Prospect& prospect) {
    const std::vector<GresNeed>& needs = prospect.demand.gres;
    const bool slices = std::ranges::any_of(needs, &GresNeed::slice);
    for (std::size_t at = 0; at < free_.size(); ++at) {
      const NodeDevice& device = shape_.devices[at];
      if (device.is_explicit || (prospect.site.hardware.explicit_gres.test(device.name) &&
                                 std::ranges::count(needs, device.name, &GresNeed::name) > 0))
        continue;
      if (slices ? !device.gpu : !device.slice) taken_[at] += std::exchange(free_[at], 0);
    }
  }

  std::vector<GresShare> shares() const {
    std::vector<GresShare> shares;
    for (std::size_t at = 0; at < taken_.size(); ++at) {
      const NodeDevice& device = shape_.devices[at];
      if (taken_[at] == 0 && at != listed_as_none_) continue;
      auto share = std::ranges::find(shares, device.listed_pool, &GresShare::pool);
      if (share == shares.end())
        share = shares.insert(share, {device.listed_pool, 0, Bits(device.index ? index_count() : 0)});
      if (device.consumed) share->count += taken_[at];
      if (!device.index || share->devices.size() == 0 || taken_[at] == 0) continue;
      share->devices.set(*device.index);
      if (!device.slice) continue;
      share->slices.resize(share->devices.size());
      share->slices[*device.index] += taken_[at];
    }
    return shares;
  }

 private:
  std::size_t index_count() const {
    std::uint32_t count = 0;
    for (const NodeDevice& device : shape_.devices) count = std::max(count, device.index.value_or(0) + 1);
    return count;
  }

  bool is_on_offer(const GresNeed& need, int socket, std::size_t at) const {
    return free_[at] > 0 && shape_.devices[at].socket == socket && need.matches(shape_.devices[at]);
  }

  Count hand_over(std::size_t at, Count most) {
    const Count amount = std::min(most, free_[at]);
    free_[at] -= amount;
    taken_[at] += amount;
    return amount;
  }

  std::vector<int> sockets_by_nearness(bool only_near) const {
    std::vector<int> order;
    for (int socket = 0; socket < sockets(); ++socket) {
      if (cores_[socket] > 0) order.push_back(socket);
    }
    order.push_back(any_socket);
    for (int socket = 0; socket < sockets() && !only_near; ++socket) {
      if (cores_[socket] == 0) order.push_back(socket);
    }
    return order;
  }

  Count link(std::size_t from, std::size_t to) const {
    const NodeDevice& device = shape_.devices[from];
    const NodeDevice& peer = shape_.devices[to];
    return peer.name == device.name && peer.index.value_or(UINT32_MAX) < device.links.size()
               ? device.links[*peer.index]
               : 0;
  }

  // From 24.05 Slurm tries the devices with the fewest links to those taken first.
  void reorder_by_links(std::size_t taken) {
    links_.resize(taken_.size());
    for (std::size_t at = 0; at < links_.size(); ++at) {
      if (at != taken && free_[at] + taken_[at] > 0) links_[at] += link(taken, at);
    }
    std::ranges::stable_sort(order_, {}, [&](std::size_t at) {
      return follows_cores_ ? links_[at] : taken_[at] > 0 ? -boundless : -links_[at];
    });
  }

  const NodeShape& shape_;
  std::vector<Count> cores_;
  std::vector<Count> free_;
  std::vector<Count> taken_;
  std::vector<std::size_t> order_;  // in which they are tried
  std::vector<Count> links_;        // to those taken
  bool follows_cores_;
  bool minds_links_ = true;
  std::size_t listed_as_none_ = SIZE_MAX;
};

bool take_slices(const Prospect& prospect, const GresNeed& need, Count tasks, Shelf& shelf) {
  const bool may_span = prospect.site.slices_span_gpus;
  if (need.per_node == 0 && may_span) {
    const SliceRule rule = prospect.demand.parts_sliced_gpus ? SliceRule::one_new_gpu : SliceRule::one_gpu;
    while (tasks > 0 && shelf.take_slices(prospect, need, need.per_task, rule) > 0) --tasks;
    return tasks == 0;
  }
  const Count count = or_else(need.per_node, times(need.per_task, tasks));
  return shelf.take_slices(prospect, need, count, SliceRule::one_gpu) == count ||
         (may_span && shelf.take_slices(prospect, need, count, SliceRule::any_gpus) == count);
}

bool take_per_node(const Policy& policy, const GresNeed& need, Shelf& shelf) {
  Count left = need.per_node;
  if (!policy.devices_follow_cores) {
    for (int socket = any_socket; socket < shelf.sockets(); ++socket) {
      if (socket == any_socket || shelf.cores_on(socket) > 0)
        left -= shelf.take_first(need, socket, std::min<Count>(left, 1));
    }
    return left == shelf.take_best_linked(need, left, true);
  }
  left -= shelf.take_in_proportion(need, left);
  left -= shelf.take_near(need, left);
  return left == shelf.take_from_sockets(need, false, left);
}

// The count is for each socket on which the job has cores, whatever --sockets-per-node says; but sockets with
// enough devices of their own make up for missing ones.
bool take_per_socket(const Prospect& prospect, const GresNeed& need, Shelf& shelf) {
  const Demand& demand = prospect.demand;
  std::vector<int> sockets;
  for (int socket = 0; socket < shelf.sockets(); ++socket) {
    if (shelf.cores_on(socket) > 0) sockets.push_back(socket);
  }
  if (std::ssize(sockets) > demand.sockets_per_node) {
    std::erase_if(sockets, [&](int socket) {
      return shelf.free_on(need, socket) == 0 && shelf.free_on(need, any_socket) == 0;
    });
  }
  for (int socket = 0; socket < shelf.sockets() && std::ssize(sockets) < demand.sockets_per_node; ++socket) {
    if (shelf.cores_on(socket) == 0 && shelf.free_on(need, socket) >= need.per_socket)
      sockets.push_back(socket);
  }
  const Count wanted = times(need.per_socket, std::ssize(sockets));
  Count left = wanted;
  for (const int socket : sockets) left -= shelf.take(need, socket, need.per_socket);
  left -= shelf.take_near(need, left);
  if (!demand.binds_gres) left -= shelf.take_from_sockets(need, false, left);
  return prospect.site.policy.per_socket_is_exact ? left == 0 : left < wanted;
}

// How many tasks Slurm takes the cores of one socket to hold.
struct Seating {
  Seating(const Prospect& prospect, Count tasks, Count cpus, Count cpus_per_core) {
    const Demand& demand = prospect.demand;
    const bool follows_cores = prospect.site.policy.devices_follow_cores;
    const Count task_cpus = follows_cores ? std::max<Count>(cpus / tasks, 1) : 1;
    const Count threads =
        std::min(cpus_per_core, follows_cores ? or_else(demand.threads_per_core, boundless) : boundless);
    may_strand = prospect.site.policy.strands_gpu_tasks && threads < cpus_per_core;
    tasks_per_core = or_else(demand.tasks_per_core, threads / task_cpus);
    cores_per_task = std::max<Count>(task_cpus / (may_strand ? threads : cpus_per_core), 1);
    most = or_else(demand.tasks_per_socket, boundless);
  }

  Count on(Count cores) const {
    return std::min(tasks_per_core > 0 ? cores * tasks_per_core : divide_up(cores, cores_per_task), most);
  }

  bool may_strand = false;
  Count tasks_per_core = 0;
  Count cores_per_task = 1;
  Count most = boundless;
};

// Tasks fill the job's cores socket by socket, and each takes devices from its own socket if it can.
bool take_per_task(const Prospect& prospect, const GresNeed& need, Count tasks, Count cpus, Shelf& shelf) {
  const Demand& demand = prospect.demand;
  const bool follows_cores = prospect.site.policy.devices_follow_cores;
  const bool is_exact = prospect.site.policy.per_task_is_exact;
  const Seating seating(prospect, tasks, cpus, shelf.cpus_per_core());
  Count left = tasks * need.per_task;
  Count owed = 0;
  Count seats = 0;
  for (int socket = 0; socket < shelf.sockets(); ++socket) {
    Count room = seating.on(shelf.cores_on(socket));
    if (!is_exact) room = std::min(room, tasks - seats);
    seats += room;
    owed = (follows_cores ? 0 : owed) + room * need.per_task;
    const Count wanted = room > 0 ? std::min(owed, left) : 0;
    const Count got =
        follows_cores ? shelf.take(need, socket, wanted) : shelf.take_first(need, socket, wanted);
    owed -= got;
    left -= got;
  }
  if (seating.may_strand && seats < tasks && demand.tasks != 0 && !demand.asked->overcommit) return false;
  if (!follows_cores) return left == shelf.take_best_linked(need, left, false);
  if (!demand.binds_gres) return left == shelf.take_any(need, left);
  return left == shelf.take(need, any_socket, left) || !is_exact;
}

// Each node gives what is near its cores and leaves one for every later node. The rest comes from anywhere.
bool take_per_job(const Prospect& prospect, std::size_t at, const std::vector<Pick>& picks,
                  std::vector<Shelf>& shelves) {
  const GresNeed& need = prospect.demand.gres[at];
  const bool follows_cores = prospect.site.policy.devices_follow_cores;
  const Count cpus_each = or_else(need.cpus_each, times(need.tasks_each, prospect.demand.cpus_per_task));
  Count left = need.per_job;
  for (std::size_t node = 0; node < shelves.size(); ++node) {
    Shelf& shelf = shelves[node];
    Count count = left - static_cast<Count>(shelves.size() - node - 1);
    // With more nodes than GPUs, a node may give all that it offered.
    const Count offered = picks[node].offer.gres[at].total;
    if (follows_cores) count = count < 0 ? offered : std::min(count, offered);
    if (cpus_each != 0) count = std::min(count, shelf.cores() * shelf.cpus_per_core() / cpus_each);
    count = std::max<Count>(count, follows_cores ? 1 : 0);
    Count got = count > 1 && shelf.has_links(need) ? shelf.take_linked(need, count)
                : follows_cores                    ? shelf.take_in_proportion(need, count)
                                                   : 0;
    got += shelf.take_near(need, count - got);
    if (got == 0) got = shelf.take_from_sockets(need, false, 1);
    // Before 24.05, -n20 --gpus=1 on two nodes leaves the first without a GPU.
    if (got == 0 && (follows_cores || count > 0)) got = shelf.take_any(need, 1);
    if (got == 0) shelf.list_as_none(need);
    left -= got;
  }
  for (Shelf& shelf : shelves) {
    const Count rest = std::max<Count>(left, 0);
    left -= follows_cores ? shelf.take_any(need, rest) : shelf.take_best_linked(need, rest, false);
  }
  return left <= 0;
}

// The first fit can pick a node with too few, which Slurm notices only if it tells the devices apart.
bool may_fall_short(const Prospect& prospect, const GresNeed& need, NodeId node) {
  return prospect.site.policy.one_node_first_fit && prospect.demand.goal.max_nodes == 1 &&
         std::ranges::none_of(prospect.site.hardware.shape_of(node).devices, [&](const NodeDevice& device) {
           return need.matches(device) && device.is_tracked;
         });
}

// What the job names is listed in its own order.
void order_as_asked(const NodeHardware& hardware, const Demand& demand, std::vector<GresShare>& shares) {
  const auto place_of = [&](const GresShare& share) {
    const auto names_it = [&](const GresNeed& need) {
      return need.pool ? *need.pool == share.pool
                       : hardware.gres_names[need.name] == hardware.pools[share.pool].name;
    };
    return std::ranges::find_if(demand.gres, names_it) - demand.gres.begin();
  };
  const bool names_all = std::ranges::all_of(
      shares, [&](const GresShare& share) { return place_of(share) < std::ssize(demand.gres); });
  if (names_all) std::ranges::stable_sort(shares, {}, place_of);
}

}  // namespace

bool pick_devices(const Prospect& prospect, const std::vector<Pick>& picks,
                  const std::vector<Portion>& portions, std::vector<NodeShare>& shares) {
  const Demand& demand = prospect.demand;
  const bool takes_all = demand.takes_whole_nodes && (prospect.site.plugin != SelectPlugin::linear ||
                                                      demand.sharing == NodeSharing::whole_node);
  if (demand.gres.empty() && (!takes_all || prospect.site.hardware.pools.empty())) return true;
  std::vector<Shelf> shelves;
  shelves.reserve(shares.size());
  for (const NodeShare& share : shares) shelves.emplace_back(prospect, share);

  for (std::size_t at = 0; at < demand.gres.size(); ++at) {
    const GresNeed& need = demand.gres[at];
    if (need.per_node == 0 && need.per_socket == 0 && (need.per_task == 0 || takes_all)) {
      if (!take_per_job(prospect, at, picks, shelves) && !may_fall_short(prospect, need, picks.front().node))
        return false;
      continue;
    }
    for (std::size_t node = 0; node < shelves.size(); ++node) {
      const Count tasks = std::max<Count>(portions[node].tasks, 1);
      Shelf& shelf = shelves[node];
      const bool found = need.slice           ? take_slices(prospect, need, tasks, shelf)
                         : need.per_node != 0 ? take_per_node(prospect.site.policy, need, shelf)
                         : need.per_socket != 0
                             ? take_per_socket(prospect, need, shelf)
                             : take_per_task(prospect, need, tasks, shares[node].cpus, shelf);
      if (!found) return false;
    }
  }
  for (std::size_t node = 0; node < shelves.size(); ++node) {
    if (takes_all) shelves[node].take_everything(prospect);
    shares[node].gres = shelves[node].shares();
    if (!takes_all) order_as_asked(prospect.site.hardware, demand, shares[node].gres);
    for (GresShare& share : shares[node].gres) {
      const NodeHardware& hardware = prospect.site.hardware;
      share.of_any_type = !takes_all && std::ranges::any_of(demand.gres, [&](const GresNeed& need) {
        return !need.pool && hardware.gres_names[need.name] == hardware.pools[share.pool].name;
      });
    }
  }
  return true;
}

}  // namespace confc::scheduling
