#include "scheduler/queue/live_allocation.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "live/job_details.h"
#include "scheduler/admission/lookup.h"
#include "scheduler/scheduler_state.h"
#include "scheduler/select/layout/layout.h"

namespace confc::scheduling {
namespace {

// "0-3,8", in which `width` numbers stand for one member. Those beyond `size` are left out.
Bits bits_of_ranges(std::string_view list, std::uint32_t size, std::uint32_t width = 1) {
  Bits bits(size);
  for (const std::string_view range : split(list)) {
    const auto first = parse_decimal(range.substr(0, range.find('-')));
    const auto last = parse_decimal(range.substr(range.find('-') + 1));
    if (!first || !last || *first > *last || *first / width >= size) continue;
    bits.set_range(static_cast<std::uint32_t>(*first / width),
                   static_cast<std::uint32_t>(std::min<std::uint64_t>(*last / width, size - 1) + 1));
  }
  return bits;
}

// `in_use` is what is accounted for already, on each of the node's devices. It may be empty.
void add_held_gres(const NodeHardware& hardware, const live::LiveGres& held, std::span<const Count> in_use,
                   NodeShare& share) {
  const std::optional<std::uint32_t> name = hardware.find_gres(held.amount.name);
  const std::vector<NodeDevice>& devices = hardware.shape_of(share.node).devices;
  const auto count = static_cast<std::uint32_t>(std::ranges::count(devices, name, &NodeDevice::name));
  const Bits indices = bits_of_ranges(held.indices, count);
  const bool names_devices = !held.indices.empty() || !held.per_device.empty();
  const auto is_meant = [&](const NodeDevice& device) {
    return device.name == name &&
           (device.slice || held.amount.type.empty() || hardware.pools[device.pool].type == held.amount.type);
  };
  Count left = bounded(held.amount.count);
  for (std::size_t at = 0; at < in_use.size(); ++at) left -= is_meant(devices[at]) ? in_use[at] : 0;
  for (std::size_t at = 0; at < devices.size() && left > 0; ++at) {
    const NodeDevice& device = devices[at];
    if (!is_meant(device)) continue;
    const Count taken = in_use.empty() ? 0 : in_use[at];
    Count amount = std::min(left, device.count - taken);
    if (names_devices && device.index) {
      if (*device.index < held.per_device.size()) {
        amount = std::min(amount, bounded(held.per_device[*device.index]) - taken);
      } else if (*device.index >= count || !indices.test(*device.index)) {
        continue;
      }
    }
    if (amount <= 0) continue;
    left -= amount;
    auto own = std::ranges::find(share.gres, device.listed_pool, &GresShare::pool);
    if (own == share.gres.end())
      own = share.gres.insert(own, {.pool = device.listed_pool, .devices = Bits(device.index ? count : 0)});
    own->count += static_cast<std::uint64_t>(amount);
    if (!device.index || *device.index >= own->devices.size()) continue;
    own->devices.set(*device.index);
    if (!device.slice) continue;
    own->slices.resize(count);
    own->slices[*device.index] = static_cast<std::uint64_t>(amount);
  }
}

// Under CR_CPU a job is charged for fewer CPUs than its cores have threads.
void charge_as_slurm_does(std::uint64_t total, std::vector<NodeShare>& shares) {
  std::uint64_t held = 0;
  for (const NodeShare& share : shares) held += share.cpus;
  for (NodeShare& share : shares) {
    if (total == 0 || total >= held) return;
    const std::uint64_t charged = (share.cpus * total + held - 1) / held;
    held -= std::exchange(share.cpus, static_cast<std::uint32_t>(charged));
    total -= charged;
  }
}

void set_sharing(const SiteRules& site, const JobRequest& request, Allocation& allocation) {
  Demand demand;
  demand.asked = &request.leader();
  demand.rules = &site.partitions[allocation.partition];
  settle_sharing(site, demand);
  allocation.sharing = demand.sharing;
  allocation.is_willing =
      demand.sharing == NodeSharing::shared_cores || demand.asked->sharing == SharingOption::oversubscribe;
  allocation.bars_other_users = demand.bars_other_users;
  allocation.holds_blocks = demand.holds_blocks;
}

}  // namespace

std::vector<NodeId> nodes_named(const Cluster& cluster, std::string_view list) {
  if (const std::optional<NodeId> only = cluster.find_node(list)) return {*only};
  std::vector<NodeId> nodes;
  const auto add = [&](std::string_view some) {
    for (const std::string& name : live::names_in(some)) {
      if (const std::optional<NodeId> node = cluster.find_node(name)) nodes.push_back(*node);
    }
  };
  // Lists of one range share a parse, which those of scattered jobs such as n[3,8-9,40] would not.
  const std::size_t open = list.find('[');
  if (open != std::string_view::npos && list.find(']') == list.size() - 1 && list.find(',') > open) {
    for (const std::string_view range : split(list.substr(open + 1, list.size() - open - 2)))
      add(fmt::format("{}[{}]", list.substr(0, open), range));
  } else {
    add(list);
  }
  std::ranges::sort(nodes);
  return nodes;
}

std::optional<Allocation> exact_allocation(Scheduler& scheduler, const live::LiveJob& job,
                                           const JobRequest& request, std::uint32_t partition) {
  const SiteRules& site = scheduler.state().site;
  const PartitionRules& rules = site.partitions[partition];
  Allocation allocation{.partition = partition, .user = scheduler.user_id(job.user)};
  for (const live::LiveShare& held : job.shares) {
    const std::vector<live::LiveGres> gres = live::held_gres_in(held.gres);
    for (const NodeId node : nodes_named(site.cluster, held.nodes)) {
      const NodeShape& shape = site.hardware.shape_of(node);
      NodeShare& share = allocation.nodes.emplace_back(NodeShare{
          .node = node,
          .memory = rules.counts_memory ? std::min<std::uint64_t>(held.memory, shape.real_memory) : 0,
          .cores = bits_of_ranges(held.cpu_ids, shape.cores(), shape.threads)});
      share.cpus = static_cast<std::uint32_t>(share.cores.count() * shape.cpus_per_core);
      for (const live::LiveGres& each : gres) add_held_gres(site.hardware, each, {}, share);
    }
  }
  if (allocation.nodes.empty()) return std::nullopt;
  std::ranges::stable_sort(allocation.nodes, {}, &NodeShare::node);
  const auto repeats = std::ranges::unique(allocation.nodes, {}, &NodeShare::node);
  allocation.nodes.erase(repeats.begin(), repeats.end());
  charge_as_slurm_does(job.cpus, allocation.nodes);
  set_sharing(site, request, allocation);
  if (rules.layers > 1) allocation.layer = first_free_layer(scheduler.state().occupancy, allocation);
  if (!job.licenses.empty())
    allocation.licenses = licenses_for(site, request.leader()).value_or(allocation.licenses);
  return allocation;
}

std::optional<Allocation> unseen_allocation(Scheduler& scheduler, NodeId id, const live::LiveNode& node) {
  const SiteRules& site = scheduler.state().site;
  const Occupancy& occupancy = scheduler.state().occupancy;
  if (site.partitions_of[id].empty()) return std::nullopt;
  const std::uint32_t partition = site.partitions_of[id].front();
  const NodeShape& shape = site.hardware.shape_of(id);
  NodeShare share{.node = id, .cores = occupancy.load(id).free_cores};
  const Count cores = divide_up(bounded(node.cpus_used), shape.cpus_per_core) -
                      (shape.usable_core_count() - share.cores.count());
  share.cores.keep_first(static_cast<std::uint32_t>(std::clamp<Count>(cores, 0, shape.cores())), 0,
                         shape.cores());
  share.cpus = static_cast<std::uint32_t>(share.cores.count() * shape.cpus_per_core);
  if (share.cores.none()) return std::nullopt;
  if (site.partitions[partition].counts_memory) {
    const Count spare = std::max<Count>(occupancy.spare(id).memory, 0);
    share.memory = static_cast<std::uint64_t>(
        std::clamp<Count>(bounded(node.memory_used) - (shape.memory - spare), 0, spare));
  }
  for (const live::LiveGres& held : live::held_gres_in(node.gres_used))
    add_held_gres(site.hardware, held, occupancy.load(id).devices, share);
  return Allocation{.partition = partition, .nodes = {std::move(share)}};
}

}  // namespace confc::scheduling
