#include "scheduler/state/occupancy.h"

#include <algorithm>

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
      changes((site.node_count() + district_size - 1) / district_size),
      site_(site),
      loads_(site.node_count()),
      spare_(site.node_count()),
      twins_end_(site.node_count()) {
  for (const PartitionRules& rules : site.partitions) vacant_nodes.push_back(rules.nodes.count());
  for (const License& license : site.licenses) free_licenses.push_back(license.count);
  for (NodeId node = 0; node < site.node_count(); ++node) {
    const NodeShape& shape = site.hardware.shape_of(node);
    usable.set(node, !is_unusable(site.cluster.nodes[node].state));
    if (site.cluster.nodes[node].state == NodeState::cloud) set_power(node, NodePower::off);
    loads_[node].free_cores = shape.usable_cores();
    loads_[node].devices.resize(shape.devices.size());
    spare_[node].memory = shape.memory;
    by_cores.add(node, shape.usable_core_count());
    by_memory.add(node, shape.memory);
    by_gpus.add(node, free_gpus(shape, loads_[node]));
    index_cores(node);
    index_rest(node);
  }
  for (auto node = static_cast<NodeId>(site.node_count()); node-- > 0;) {
    const bool has_twin = node + 1 < site.hardware.segment(node).end &&
                          site.partitions_of[node] == site.partitions_of[node + 1];
    twins_end_[node] = has_twin ? twins_end_[node + 1] : node + 1;
  }
}

void Occupancy::move_cores(const Allocation& allocation, const NodeShare& share, bool held) {
  NodeLoad& load = loads_[share.node];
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
  NodeLoad& load = loads_[share.node];
  load.jobs = held ? load.jobs + 1 : load.jobs - 1;
  spare_[share.node].memory -= sign * bounded(share.memory);
  for (const GresShare& gres : share.gres)
    count_devices(site_.hardware.shape_of(share.node), gres, sign, load.devices);
}

void Occupancy::note_cores(const Allocation& allocation, bool held) {
  std::vector<Count>& layers = layer_cores[allocation.partition];
  if (layers.size() <= allocation.layer) layers.resize(allocation.layer + 1);
  if (allocation.bars_other_users) owners += held ? 1 : -1;
  if (allocation.holds_blocks) fence_blocks(allocation, held);
  if (site_.plugin == SelectPlugin::linear && allocation.sharing == NodeSharing::shared_cores)
    list_tenant(allocation, held);
}

void Occupancy::note_licenses(const Allocation& allocation, bool held) {
  for (const LicenseShare& share : allocation.licenses)
    free_licenses[share.license] -= (held ? 1 : -1) * bounded(share.count);
}

// How many nodes from that share on are neighbours that the job has to itself, and in the same way.
std::size_t Occupancy::twins_of(const Allocation& allocation, std::size_t first, bool held) const {
  const NodeShare& lead = allocation.nodes[first];
  const std::size_t most =
      std::min<std::size_t>(twins_end_[lead.node] - lead.node, allocation.nodes.size() - first);
  const std::size_t jobs = held ? 0 : 1;
  std::size_t count = 0;
  for (; count < most; ++count) {
    const NodeShare& share = allocation.nodes[first + count];
    if (share.node != lead.node + count || !share.gres.empty() || share.memory != lead.memory ||
        share.cores != lead.cores || loads_[share.node].jobs != jobs ||
        loads_[share.node].tenancies.size() != jobs)
      break;
  }
  return count;
}

// Makes the nodes after `first` as it has become. Most of a large job is taken and freed this way.
void Occupancy::hold_twins(NodeId first, NodeId end, Count cores_before) {
  const NodeLoad& lead = loads_[first];
  for (NodeId node = first + 1; node < end; ++node) {
    NodeLoad& load = loads_[node];
    lead.tenancies.empty() ? load.tenancies.clear() : load.tenancies.push_back(lead.tenancies.front());
    load.free_cores = lead.free_cores;
    load.jobs = lead.jobs;
    spare_[node] = spare_[first];
  }
  const Count count = end - first - 1;
  const Count freed = (spare_[first].cores - cores_before) * count;
  for (const std::uint32_t partition : site_.partitions_of[first]) {
    free_cpus[partition] += freed * site_.hardware.shape_of(first).cpus_per_core;
    vacant_nodes[partition] += lead.tenancies.empty() ? count : -count;
  }
  for (Bits* nodes : {&idle, &running, &closed, &unshared, &layered, &owned})
    nodes->set_range(first + 1, end, nodes->test(first));
  by_cores.follow(first, end);
  by_memory.follow(first, end);
  for (NodeId district = first / district_size; district * district_size < end; ++district)
    ++changes[district];
}

void Occupancy::hold(const Allocation& allocation, bool held) {
  note_cores(allocation, held);
  note_licenses(allocation, held);
  for (std::size_t at = 0; at < allocation.nodes.size();) {
    const NodeShare& share = allocation.nodes[at];
    const auto twins = static_cast<NodeId>(std::max<std::size_t>(twins_of(allocation, at, held), 1));
    const Count cores_before = spare_[share.node].cores;
    move_cores(allocation, share, held);
    move_rest(share, held);
    index_cores(share.node);
    index_rest(share.node);
    at += twins;
    if (twins == 1) continue;
    hold_twins(share.node, share.node + twins, cores_before);
    layer_cores[allocation.partition][allocation.layer] +=
        (held ? 1 : -1) * Count{twins - 1} * share.cores.count();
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
  loads_[amount.node].devices[amount.at] += amount.count;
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

bool Occupancy::has_free(const std::vector<LicenseShare>& licenses) const {
  return std::ranges::all_of(licenses, [&](const LicenseShare& share) {
    return bounded(share.count) <= free_licenses[share.license];
  });
}

void Occupancy::index_cores(NodeId node) {
  const NodeLoad& load = loads_[node];
  const Count cores = load.free_cores.count();
  const Count vacated = static_cast<Count>(running.test(node)) - static_cast<Count>(!load.tenancies.empty());
  const Count freed = (cores - spare_[node].cores) * site_.hardware.shape_of(node).cpus_per_core;
  for (const std::uint32_t partition : site_.partitions_of[node]) {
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
  const NodeLoad& load = loads_[node];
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
    std::uint32_t& holders = loads_[node].block_holders;
    holders = held ? holders + 1 : holders - 1;
    fenced.set(node, holders > 0);
  }
}

void Occupancy::list_tenant(const Allocation& allocation, bool held) {
  std::vector<NodeId> nodes = allocation.node_ids();
  std::vector<LinearTenant>& linear_tenants = loads_[nodes.front()].linear_tenants;
  if (held) {
    linear_tenants.push_back({tenants_seen_++, std::move(nodes), bounded(allocation.cpus())});
  } else if (const auto mine = std::ranges::find(linear_tenants, nodes, &LinearTenant::nodes);
             mine != linear_tenants.end()) {
    linear_tenants.erase(mine);
  }
}

}  // namespace confc::scheduling
