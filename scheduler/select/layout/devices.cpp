#include "scheduler/select/layout/devices.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace confc::scheduling {
namespace {

// The free devices of one node, and those that the job has taken.
class Shelf {
 public:
  Shelf(const Prospect& prospect, const NodeShare& share)
      : shape_(prospect.site.hardware.shape_of(share.node)),
        cores_(shape_.count_by_socket(share.cores)),
        taken_(shape_.devices.size()) {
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
    while (left > 0) {
      std::optional<std::size_t> best;
      for (std::size_t at = 0; at < free_.size(); ++at) {
        const NodeDevice& device = shape_.devices[at];
        if (!need.matches(device) || device.socket != socket || free_[at] < (device.slice ? left : 1))
          continue;
        if (!best || links_to_taken(at) > links_to_taken(*best)) best = at;
      }
      if (!best) break;
      const Count amount = std::min(left, free_[*best]);
      free_[*best] -= amount;
      taken_[*best] += amount;
      left -= amount;
    }
    return count - left;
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
  void take_everything(bool slices) {
    for (std::size_t at = 0; at < free_.size(); ++at) {
      const NodeDevice& device = shape_.devices[at];
      if (slices ? !device.gpu : !device.slice) taken_[at] += std::exchange(free_[at], 0);
    }
  }

  std::vector<GresShare> shares() const {
    std::vector<GresShare> shares;
    for (std::size_t at = 0; at < taken_.size(); ++at) {
      const NodeDevice& device = shape_.devices[at];
      if (taken_[at] == 0) continue;
      auto share = std::ranges::find(shares, device.pool, &GresShare::pool);
      if (share == shares.end())
        share = shares.insert(share, {device.pool, 0, Bits(device.index ? index_count() : 0)});
      if (device.consumed) share->count += taken_[at];
      if (device.index && share->devices.size() > 0) share->devices.set(*device.index);
    }
    return shares;
  }

 private:
  std::size_t index_count() const {
    std::uint32_t count = 0;
    for (const NodeDevice& device : shape_.devices) count = std::max(count, device.index.value_or(0) + 1);
    return count;
  }

  Count links_to_taken(std::size_t at) const {
    const NodeDevice& device = shape_.devices[at];
    Count links = 0;
    for (std::size_t other = 0; other < taken_.size() && !device.links.empty(); ++other) {
      const NodeDevice& peer = shape_.devices[other];
      if (taken_[other] > 0 && peer.name == device.name &&
          peer.index.value_or(UINT32_MAX) < device.links.size()) {
        links += device.links[*peer.index];
      }
    }
    return links;
  }

  const NodeShape& shape_;
  std::vector<Count> cores_;
  std::vector<Count> free_;
  std::vector<Count> taken_;
};

bool take_per_node(const Policy& policy, const GresNeed& need, Shelf& shelf) {
  Count left = need.per_node;
  if (policy.devices_follow_cores) {
    left -= shelf.take_in_proportion(need, left);
  } else {
    for (int socket = any_socket; socket < shelf.sockets() && !need.slice; ++socket) {
      if (socket == any_socket || shelf.cores_on(socket) > 0)
        left -= shelf.take(need, socket, std::min<Count>(left, 1));
    }
  }
  left -= shelf.take_near(need, left);
  return left == shelf.take_from_sockets(need, false, left);
}

bool take_per_socket(const GresNeed& need, Count sockets, Shelf& shelf) {
  Count left = times(need.per_socket, sockets);
  for (int socket = 0; socket < shelf.sockets(); ++socket) {
    if (shelf.cores_on(socket) > 0) left -= shelf.take(need, socket, std::min(left, need.per_socket));
  }
  return left == shelf.take_any(need, left);
}

// Tasks fill the job's cores socket by socket, and each takes devices from its own socket if it can.
bool take_per_task(const Prospect& prospect, const GresNeed& need, Count tasks, Count cpus, Shelf& shelf) {
  const Demand& demand = prospect.demand;
  const bool follows_cores = prospect.site.policy.devices_follow_cores;
  const Count task_cpus = follows_cores ? std::max<Count>(cpus / tasks, 1) : 1;
  const Count threads = std::min(shelf.cpus_per_core(),
                                 follows_cores ? or_else(demand.threads_per_core, boundless) : boundless);
  const Count tasks_per_core = or_else(demand.tasks_per_core, threads / task_cpus);
  const Count cores_per_task = std::max<Count>(task_cpus / shelf.cpus_per_core(), 1);
  Count left = tasks * need.per_task;
  Count owed = 0;
  for (int socket = 0; socket < shelf.sockets(); ++socket) {
    const Count cores = shelf.cores_on(socket);
    Count room = tasks_per_core > 0 ? cores * tasks_per_core : divide_up(cores, cores_per_task);
    if (!follows_cores) {
      room = std::min(room, tasks);
      tasks -= room;
    }
    owed = (follows_cores ? 0 : owed) +
           std::min(room, or_else(demand.tasks_per_socket, boundless)) * need.per_task;
    const Count got = room > 0 ? shelf.take(need, socket, std::min(owed, left)) : 0;
    owed -= got;
    left -= got;
  }
  return left == shelf.take_any(need, left);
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
    if (follows_cores) count = std::min(count, picks[node].offer.gres[at].total);
    if (cpus_each != 0) count = std::min(count, shelf.cores() * shelf.cpus_per_core() / cpus_each);
    count = std::max<Count>(count, follows_cores ? 1 : 0);
    Count got = follows_cores ? shelf.take_in_proportion(need, count) : 0;
    got += shelf.take_near(need, count - got);
    if (got == 0) got = shelf.take_from_sockets(need, false, 1);
    left -= got > 0 ? got : shelf.take_any(need, 1);
  }
  for (Shelf& shelf : shelves) left -= shelf.take_any(need, std::max<Count>(left, 0));
  return left <= 0;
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
      if (!take_per_job(prospect, at, picks, shelves)) return false;
      continue;
    }
    for (std::size_t node = 0; node < shelves.size(); ++node) {
      const bool found = need.per_node != 0 ? take_per_node(prospect.site.policy, need, shelves[node])
                         : need.per_socket != 0
                             ? take_per_socket(need, demand.sockets_per_node, shelves[node])
                             : take_per_task(prospect, need, std::max<Count>(portions[node].tasks, 1),
                                             shares[node].cpus, shelves[node]);
      if (!found) return false;
    }
  }
  for (std::size_t node = 0; node < shelves.size(); ++node) {
    if (takes_all) shelves[node].take_everything(std::ranges::any_of(demand.gres, &GresNeed::slice));
    shares[node].gres = shelves[node].shares();
  }
  return true;
}

}  // namespace confc::scheduling
