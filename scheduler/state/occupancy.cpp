#include "scheduler/state/occupancy.h"

#include <algorithm>
#include <utility>

namespace confc::scheduling {
namespace {

void count_devices(const NodeShape& shape, const GresShare& share, Count sign, std::vector<Count>& in_use) {
  const bool is_plain = share.devices.size() == 0;
  Count left = bounded(share.count);
  for (std::size_t at = 0; at < shape.devices.size() && left > 0; ++at) {
    const NodeDevice& device = shape.devices[at];
    if (device.listed_pool != share.pool || !device.consumed || device.index.has_value() == is_plain)
      continue;
    if (!is_plain && !share.devices.test(*device.index)) continue;
    Count amount = std::min(left, sign > 0 ? device.count - in_use[at] : in_use[at]);
    if (!is_plain && *device.index < share.slices.size())
      amount = std::min(amount, bounded(share.slices[*device.index]));
    in_use[at] += sign * amount;
    left -= amount;
  }
}

Count free_gpus(const NodeShape& shape, const NodeLoad& load) {
  Count gpus = 0;
  for (std::size_t at = 0; at < shape.devices.size(); ++at) {
    if (shape.devices[at].gpu) gpus += shape.devices[at].count - load.devices[at];
  }
  return gpus;
}

}  // namespace

Occupancy::Occupancy(const SiteRules& site)
    : usable(site.node_count()),
      idle(site.node_count()),
      running(site.node_count()),
      closed(site.node_count()),
      unshared(site.node_count()),
      layered(site.node_count()),
      owned(site.node_count()),
      fenced(site.node_count()),
      off(site.node_count()),
      booting(site.node_count()),
      by_cores(site.node_count(), std::ranges::any_of(site.partitions, &PartitionRules::least_loaded)),
      by_memory(site.node_count()),
      by_gpus(site.node_count()),
      free_cpus(site.partitions.size()),
      layer_cores(site.partitions.size()),
      layer_order(site.partitions.size()),
      changes((site.node_count() + district_size - 1) / district_size),
      site_(site),
      load_of_(site.node_count()),
      spare_(site.node_count()),
      twins_end_(site.node_count()),
      block_holders_(site.node_count()) {
  for (auto node = static_cast<NodeId>(site.node_count()); node-- > 0;) {
    const bool has_twin = node + 1 < site.hardware.segment(node).end &&
                          site.partitions_of[node] == site.partitions_of[node + 1];
    twins_end_[node] = has_twin ? twins_end_[node + 1] : node + 1;
  }
  for (const NodeShape& shape : site.hardware.shapes)
    loads_.push_back(
        {.free_cores = shape.usable_cores(), .devices = std::vector<Count>(shape.devices.size())});
  for (const PartitionRules& rules : site.partitions) vacant_nodes.push_back(rules.nodes.count());
  for (const License& license : site.licenses) free_licenses.push_back(license.count);
  for (NodeId node = 0; node < site.node_count(); ++node) {
    const NodeShape& shape = site.hardware.shape_of(node);
    usable.set(node, !is_unusable(site.cluster.nodes[node].state));
    if (site.cluster.nodes[node].state == NodeState::cloud) set_power(node, NodePower::off);
    ++loads_[load_of_[node] = site.hardware.segment(node).shape].nodes;
    spare_[node].memory = shape.memory;
    by_cores.add(node, shape.usable_core_count());
    by_memory.add(node, shape.memory);
    by_gpus.add(node, free_gpus(shape, load(node)));
    index_cores(node);
    index_rest(node);
  }
}

void Occupancy::assign_load(NodeId node, std::uint32_t load) {
  const std::uint32_t before = std::exchange(load_of_[node], load);
  ++loads_[load].nodes;
  if (--loads_[before].nodes == 0 && before >= site_.hardware.shapes.size()) unused_loads_.push_back(before);
}

// One that can be changed for this node alone.
NodeLoad& Occupancy::own_load(NodeId node) {
  const std::uint32_t shared = load_of_[node];
  if (loads_[shared].nodes == 1 && shared >= site_.hardware.shapes.size()) return loads_[shared];
  if (unused_loads_.empty()) {
    unused_loads_.push_back(static_cast<std::uint32_t>(loads_.size()));
    loads_.emplace_back();
  }
  const std::uint32_t own = unused_loads_.back();
  unused_loads_.pop_back();
  (loads_[own] = loads_[shared]).nodes = 0;
  assign_load(node, own);
  return loads_[own];
}

void Occupancy::move_cores(const Allocation& allocation, const NodeShare& share, bool held) {
  NodeLoad& load = own_load(share.node);
  Count& layer = layer_cores[allocation.partition][allocation.layer];
  if (held) {
    load.tenancies.push_back({allocation.partition, allocation.layer, allocation.sharing,
                              allocation.is_willing, allocation.bars_other_users, allocation.user,
                              share.cores});
    load.free_cores -= share.cores;
    layer += share.cores.count();
    return;
  }
  const auto mine = std::ranges::find_if(load.tenancies, [&](const Tenancy& tenancy) {
    return tenancy.cores == share.cores && tenancy.partition == allocation.partition &&
           tenancy.layer == allocation.layer && tenancy.sharing == allocation.sharing &&
           tenancy.user == allocation.user && tenancy.bars_other_users == allocation.bars_other_users;
  });
  if (mine == load.tenancies.end()) return;
  if (mine + 1 != load.tenancies.end()) *mine = std::move(load.tenancies.back());
  load.tenancies.pop_back();
  load.free_cores |= share.cores;
  // With --core-spec, the job may have held some of these.
  for (const std::uint32_t core : site_.hardware.shape_of(share.node).reserved_cores)
    load.free_cores.reset(core);
  for (const Tenancy& other : load.tenancies) load.free_cores -= other.cores;
  layer -= share.cores.count();
}

void Occupancy::move_rest(const NodeShare& share, bool held) {
  const Count sign = held ? 1 : -1;
  NodeLoad& load = own_load(share.node);
  load.jobs = held ? load.jobs + 1 : load.jobs - 1;
  spare_[share.node].memory -= sign * bounded(share.memory);
  for (const GresShare& gres : share.gres)
    count_devices(site_.hardware.shape_of(share.node), gres, sign, load.devices);
  if (load.jobs == 0 && load.tenancies.empty() &&
      std::ranges::count(load.devices, 0) == std::ssize(load.devices))
    assign_load(share.node, site_.hardware.segment(share.node).shape);
}

void Occupancy::note_cores(const Allocation& allocation, bool held) {
  std::vector<Count>& layers = layer_cores[allocation.partition];
  std::vector<std::uint32_t>& order = layer_order[allocation.partition];
  if (held && allocation.sorts_layers) order = layers_by_use(allocation.partition);
  for (; layers.size() <= allocation.layer; layers.push_back(0))
    order.push_back(static_cast<std::uint32_t>(layers.size()));
  if (allocation.bars_other_users) owners += held ? 1 : -1;
  if (allocation.holds_blocks) fence_blocks(allocation, held);
  if (site_.plugin == SelectPlugin::linear && allocation.sharing == NodeSharing::shared_cores)
    list_tenant(allocation, held);
}

void Occupancy::note_licenses(const Allocation& allocation, bool held) {
  for (const LicenseShare& share : allocation.licenses)
    free_licenses[share.license] -= (held ? 1 : -1) * bounded(share.count);
}

// How many of the shares after the first are the same as it, on nodes that are like its node and as busy.
std::size_t Occupancy::find_twins(std::span<const NodeShare> shares) {
  const NodeShare& lead = shares.front();
  twins_.clear();
  std::size_t count = 0;
  for (const NodeShare& share : shares.subspan(1)) {
    if (load_of_[share.node] != load_of_[lead.node] || twins_end_[share.node] != twins_end_[lead.node] ||
        !lead.gres.empty() || !share.gres.empty() || share.memory != lead.memory || share.cores != lead.cores)
      break;
    if (twins_.empty() || twins_.back().end != share.node) twins_.push_back({share.node, share.node});
    ++twins_.back().end;
    ++count;
  }
  return count;
}

// Makes the twins as the lead has become. Most of a large job is taken and freed this way.
void Occupancy::copy_to_twins(NodeId lead, Count count) {
  const NodeId other = twins_.front().first;
  const Count freed =
      (spare_[lead].cores - spare_[other].cores) * site_.hardware.shape_of(lead).cpus_per_core;
  const Count vacated = static_cast<Count>(running.test(other)) - static_cast<Count>(running.test(lead));
  for (const std::uint32_t partition : site_.partitions_of[twins_end_[lead] - 1]) {
    free_cpus[partition] += count * freed;
    vacant_nodes[partition] += count * vacated;
  }
  for (Bits* nodes : {&idle, &running, &closed, &unshared, &layered, &owned}) {
    const bool is_member = nodes->test(lead);
    if (is_member == nodes->test(other)) continue;
    for (const auto [first, end] : twins_) nodes->set_range(first, end, is_member);
  }
  by_cores.follow(lead, twins_);
  by_memory.follow(lead, twins_);
  loads_[load_of_[other]].nodes -= static_cast<std::uint32_t>(count - 1);
  loads_[load_of_[lead]].nodes += static_cast<std::uint32_t>(count - 1);
  assign_load(other, load_of_[lead]);
  for (const auto [first, end] : twins_) {
    std::fill(load_of_.begin() + first, load_of_.begin() + end, load_of_[other]);
    std::fill(spare_.begin() + first, spare_.begin() + end, FreeAmounts(spare_[lead]));
    for (NodeId district = first / district_size; district * district_size < end; ++district)
      ++changes[district];
  }
}

void Occupancy::hold(const Allocation& allocation, bool held) {
  note_cores(allocation, held);
  note_licenses(allocation, held);
  Count& layer = layer_cores[allocation.partition][allocation.layer];
  for (std::span<const NodeShare> rest = allocation.nodes; !rest.empty();) {
    const NodeShare& lead = rest.front();
    const std::size_t twins = find_twins(rest);
    const Count layer_before = layer;
    move_cores(allocation, lead, held);
    move_rest(lead, held);
    index_cores(lead.node);
    index_rest(lead.node);
    layer += (layer - layer_before) * static_cast<Count>(twins);
    if (twins > 0) copy_to_twins(lead.node, static_cast<Count>(twins));
    rest = rest.subspan(1 + twins);
  }
}

void Occupancy::hold_cores(const Allocation& allocation, bool held) {
  note_cores(allocation, held);
  for (const NodeShare& share : allocation.nodes) {
    move_cores(allocation, share, held);
    index_cores(share.node);
    index_rest(share.node);
  }
}

void Occupancy::hold_rest(const Allocation& allocation, bool held) {
  note_licenses(allocation, held);
  for (const NodeShare& share : allocation.nodes) {
    move_rest(share, held);
    index_rest(share.node);
  }
}

void Occupancy::hold_device(const DeviceAmount& amount) {
  own_load(amount.node).devices[amount.at] += amount.count;
  index_rest(amount.node);
}

void Occupancy::set_power(NodeId node, NodePower power) {
  asleep +=
      static_cast<Count>(power != NodePower::on) - static_cast<Count>(this->power(node) != NodePower::on);
  off.set(node, power == NodePower::off);
  booting.set(node, power == NodePower::booting);
}

NodePower Occupancy::power(NodeId node) const {
  if (off.test(node)) return NodePower::off;
  return booting.test(node) ? NodePower::booting : NodePower::on;
}

bool Occupancy::runs_jobs(std::uint32_t partition) const {
  return std::ranges::any_of(layer_cores[partition], [](Count cores) { return cores > 0; });
}

std::vector<std::uint32_t> Occupancy::layers_by_use(std::uint32_t partition) const {
  std::vector<std::uint32_t> order = layer_order[partition];
  std::ranges::stable_sort(order, {}, [&](std::uint32_t layer) { return -layer_cores[partition][layer]; });
  return order;
}

bool Occupancy::has_free(const std::vector<LicenseShare>& licenses) const {
  return std::ranges::all_of(licenses, [&](const LicenseShare& share) {
    return bounded(share.count) <= free_licenses[share.license];
  });
}

void Occupancy::index_cores(NodeId node) {
  const NodeLoad& load = loads_[load_of_[node]];
  const Count cores = load.free_cores.count();
  const Count vacated = static_cast<Count>(running.test(node)) - static_cast<Count>(!load.tenancies.empty());
  const Count freed = (cores - spare_[node].cores) * site_.hardware.shape_of(node).cpus_per_core;
  // The last twin's list is the same, and is at hand.
  for (const std::uint32_t partition : site_.partitions_of[twins_end_[node] - 1]) {
    free_cpus[partition] += freed;
    vacant_nodes[partition] += vacated;
  }
  spare_[node].cores = cores;
  ++changes[node / district_size];
  by_cores.set(node, cores);
  running.set(node, !load.tenancies.empty());
  bool is_closed = false;
  bool is_unshared = false;
  bool is_layered = false;
  bool is_owned = false;
  for (const Tenancy& tenancy : load.tenancies) {
    is_closed |= tenancy.sharing == NodeSharing::whole_node;
    is_unshared |= tenancy.sharing == NodeSharing::own_cores;
    is_owned |= tenancy.bars_other_users;
    is_layered |= tenancy.is_willing || site_.partitions[tenancy.partition].layers > 1;
  }
  closed.set(node, is_closed);
  unshared.set(node, is_unshared);
  layered.set(node, is_layered);
  owned.set(node, is_owned);
}

void Occupancy::index_rest(NodeId node) {
  const NodeLoad& load = loads_[load_of_[node]];
  if (!load.devices.empty()) by_gpus.set(node, free_gpus(site_.hardware.shape_of(node), load));
  // The memory of a node that can take no job is of no use, and is cheaper to index as none.
  const bool is_full = closed.test(node) || (spare_[node].cores == 0 && unshared.test(node) &&
                                             site_.plugin != SelectPlugin::linear);
  by_memory.set(node, is_full ? 0 : spare_[node].memory);
  idle.set(node, load.jobs == 0);
  ++changes[node / district_size];
}

void Occupancy::fence_blocks(const Allocation& allocation, bool held) {
  const Bits own = Bits::of(site_.node_count(), allocation.node_ids());
  const NodeTopology* topology = site_.partitions[allocation.partition].topology;
  for (const NodeId node : topology ? topology->with_peers(own) : own) {
    std::uint32_t& holders = block_holders_[node];
    holders = held ? holders + 1 : holders - 1;
    fenced.set(node, holders > 0);
  }
}

void Occupancy::list_tenant(const Allocation& allocation, bool held) {
  std::vector<NodeId> nodes = allocation.node_ids();
  std::vector<LinearTenant>& tenants = linear_tenants_[nodes.front()];
  if (held) {
    tenants.push_back({tenants_seen_++, std::move(nodes), bounded(allocation.cpus())});
  } else if (const auto mine = std::ranges::find(tenants, nodes, &LinearTenant::nodes);
             mine != tenants.end()) {
    tenants.erase(mine);
  }
}

std::span<const LinearTenant> Occupancy::linear_tenants(NodeId first_node) const {
  const auto found = linear_tenants_.find(first_node);
  return found == linear_tenants_.end() ? std::span<const LinearTenant>() : found->second;
}

}  // namespace confc::scheduling
