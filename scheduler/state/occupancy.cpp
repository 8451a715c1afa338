#include "scheduler/state/occupancy.h"

#include <algorithm>
#include <bit>

namespace confc::scheduling {
namespace {

// An exact index has no steps beyond this, so that a node with a huge core count costs little.
constexpr Count most_exact_steps = 1024;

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

}  // namespace

// One by one up to 8, then four steps for each doubling.
std::uint16_t CapacityIndex::step_for(Count amount) const {
  if (amount < 8 || is_exact_)
    return static_cast<std::uint16_t>(std::clamp<Count>(amount, 0, most_exact_steps));
  const int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(amount))) - 3;
  return static_cast<std::uint16_t>(shift * 4 + (amount >> shift));
}

void CapacityIndex::set(NodeId node, Count amount) {
  const std::uint16_t step = step_for(amount);
  if (steps_.size() < step) {
    steps_.resize(step, none_);
    counts_.resize(step);
  }
  std::uint16_t& current = step_of_[node];
  for (; current < step; ++current) {
    steps_[current].set(node);
    ++counts_[current];
  }
  for (; current > step; --current) {
    steps_[current - 1].reset(node);
    --counts_[current - 1];
  }
}

const Bits& CapacityIndex::at_least(Count amount) const {
  const std::size_t step = step_for(std::max<Count>(amount, 1));
  return step <= steps_.size() ? steps_[step - 1] : none_;
}

Count CapacityIndex::count_at_least(Count amount) const {
  const std::size_t step = step_for(std::max<Count>(amount, 1));
  return step <= counts_.size() ? counts_[step - 1] : 0;
}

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
      spare_(site.node_count()) {
  for (const PartitionRules& rules : site.partitions) vacant_nodes.push_back(rules.nodes.count());
  for (const License& license : site.licenses) free_licenses.push_back(license.count);
  for (NodeId node = 0; node < site.node_count(); ++node) {
    const NodeShape& shape = site.hardware.shape_of(node);
    usable.set(node, !is_unusable(site.cluster.nodes[node].state));
    if (site.cluster.nodes[node].state == NodeState::cloud) set_power(node, NodePower::off);
    loads_[node].free_cores = shape.usable_cores();
    loads_[node].devices.resize(shape.devices.size());
    spare_[node].memory = shape.memory;
    index_cores(node);
    index_rest(node);
  }
}

void Occupancy::hold_cores(const Allocation& allocation, bool held) {
  std::vector<Count>& layers = layer_cores[allocation.partition];
  if (layers.size() <= allocation.layer) layers.resize(allocation.layer + 1);
  for (const NodeShare& share : allocation.nodes) {
    NodeLoad& load = loads_[share.node];
    if (held) {
      load.tenancies.push_back({allocation.partition, allocation.layer, allocation.sharing,
                                allocation.is_willing, share.cores, allocation.user,
                                allocation.bars_other_users});
      load.free_cores -= share.cores;
      layers[allocation.layer] += share.cores.count();
    } else {
      const auto mine = std::ranges::find_if(load.tenancies, [&](const Tenancy& tenancy) {
        return tenancy.partition == allocation.partition && tenancy.layer == allocation.layer &&
               tenancy.sharing == allocation.sharing && tenancy.cores == share.cores &&
               tenancy.user == allocation.user && tenancy.bars_other_users == allocation.bars_other_users;
      });
      if (mine == load.tenancies.end()) continue;
      std::swap(*mine, load.tenancies.back());
      load.tenancies.pop_back();
      load.free_cores |= share.cores;
      // With --core-spec, the job may have held some of these.
      for (const std::uint32_t core : site_.hardware.shape_of(share.node).reserved_cores)
        load.free_cores.reset(core);
      for (const Tenancy& other : load.tenancies) load.free_cores -= other.cores;
      layers[allocation.layer] -= share.cores.count();
    }
    index_cores(share.node);
  }
  if (allocation.bars_other_users) owners += held ? 1 : -1;
  if (allocation.holds_blocks) fence_blocks(allocation, held);
  if (site_.plugin == SelectPlugin::linear && allocation.sharing == NodeSharing::shared_cores) {
    list_tenant(allocation, held);
  }
}

void Occupancy::hold_rest(const Allocation& allocation, bool held) {
  const Count sign = held ? 1 : -1;
  for (const NodeShare& share : allocation.nodes) {
    NodeLoad& load = loads_[share.node];
    load.jobs = held ? load.jobs + 1 : load.jobs - 1;
    spare_[share.node].memory -= sign * bounded(share.memory);
    for (const GresShare& gres : share.gres) {
      count_devices(site_.hardware.shape_of(share.node), gres, sign, load.devices);
    }
    index_rest(share.node);
  }
  for (const LicenseShare& share : allocation.licenses)
    free_licenses[share.license] -= sign * bounded(share.count);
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
  closed.reset(node);
  unshared.reset(node);
  layered.reset(node);
  owned.reset(node);
  for (const Tenancy& tenancy : load.tenancies) {
    if (tenancy.sharing == NodeSharing::whole_node) closed.set(node);
    if (tenancy.sharing == NodeSharing::own_cores) unshared.set(node);
    if (tenancy.bars_other_users) owned.set(node);
    if (tenancy.is_willing || site_.partitions[tenancy.partition].layers > 1) layered.set(node);
  }
}

void Occupancy::index_rest(NodeId node) {
  const std::vector<NodeDevice>& devices = site_.hardware.shape_of(node).devices;
  Count gpus = 0;
  for (std::size_t at = 0; at < devices.size(); ++at) {
    if (devices[at].gpu) gpus += devices[at].count - loads_[node].devices[at];
  }
  ++changes[node / district_size];
  by_gpus.set(node, gpus);
  by_memory.set(node, spare_[node].memory);
  idle.set(node, loads_[node].jobs == 0);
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
