#include "scheduler/select/layout/layout.h"

#include <algorithm>

#include "scheduler/select/layout/cores.h"
#include "scheduler/select/layout/devices.h"
#include "scheduler/select/layout/tasks.h"

namespace confc::scheduling {
namespace {

bool charges_whole_cores(const Demand& demand) {
  return demand.rules->unit == ConsumableUnit::core || demand.rules->unit == ConsumableUnit::socket;
}

// Whether a socket that the job takes whole may have cores of another partition's job.
bool may_share_sockets(const Prospect& prospect, NodeId node) {
  return prospect.demand.rules->unit == ConsumableUnit::socket && !prospect.sees_idle(node);
}

Count memory_for_gres(const Prospect& prospect, const NodeShare& share) {
  const NodeHardware& hardware = prospect.site.hardware;
  const GresNeed& gpus = *std::ranges::find_if(prospect.demand.gres, &GresNeed::memory_each);
  Count memory = 0;
  for (const GresShare& gres : share.gres) {
    if (hardware.pools[gres.pool].name == hardware.gres_names[gpus.name])
      memory += times(bounded(gres.count), gpus.memory_each);
  }
  return memory;
}

Count memory_of(const Prospect& prospect, const NodeShare& share, const Offer& offer) {
  const Demand& demand = prospect.demand;
  const NodeShape& shape = prospect.site.hardware.shape_of(share.node);
  if (demand.memory_follows_gpus) return memory_for_gres(prospect, share);
  if (!demand.memory.per_cpu) return or_else(demand.memory.megabytes, shape.memory);
  // With --core-spec -c5, only whole tasks bring memory.
  Count cpus = demand.reserves_cores ? std::min<Count>(share.cpus, offer.cpus) : share.cpus;
  const bool is_linear = prospect.site.plugin == SelectPlugin::linear;
  // Threads that the job leaves idle bring no memory.
  if (demand.threads_per_core != 0 && !is_linear &&
      (charges_whole_cores(demand) || demand.takes_whole_nodes)) {
    cpus = share.cores.count() * std::min(demand.threads_per_core, shape.cpus_per_core);
  }
  return times(cpus, demand.memory.megabytes);
}

}  // namespace

std::uint32_t first_free_layer(const Occupancy& occupancy, const Allocation& allocation) {
  Bits taken(occupancy.layer_cores[allocation.partition].size());
  for (const NodeShare& share : allocation.nodes) {
    for (const Tenancy& tenancy : occupancy.load(share.node).tenancies) {
      if (tenancy.partition == allocation.partition && tenancy.cores.intersects(share.cores))
        taken.set(tenancy.layer);
    }
  }
  const std::vector<std::uint32_t> order = allocation.sorts_layers
                                               ? occupancy.layers_by_use(allocation.partition)
                                               : occupancy.layer_order[allocation.partition];
  const auto free = std::ranges::find_if(order, [&](std::uint32_t layer) { return !taken.test(layer); });
  return free == order.end() ? static_cast<std::uint32_t>(order.size()) : *free;
}

std::optional<Allocation> lay_out(const Prospect& prospect, const Goal& goal,
                                  const std::vector<Pick>& picks) {
  const Demand& demand = prospect.demand;
  const auto portions =
      demand.takes_whole_nodes ? std::vector<Portion>(picks.size()) : deal_tasks(prospect, goal, picks);
  if (!portions) return std::nullopt;

  Allocation allocation{.partition = demand.partition,
                        .sharing = demand.sharing,
                        .is_willing = demand.sharing == NodeSharing::shared_cores ||
                                      demand.asked->sharing == SharingOption::oversubscribe,
                        .licenses = demand.licenses,
                        .bars_other_users = demand.bars_other_users,
                        .holds_blocks = demand.holds_blocks};
  allocation.nodes.reserve(picks.size());
  for (std::size_t at = 0; at < portions->size(); ++at) {
    const NodeShape& shape = prospect.site.hardware.shape_of(picks[at].node);
    Count cpus = (*portions)[at].cpus;
    // Most nodes of a large job are laid out like the one before.
    if (at > 0 && cpus == (*portions)[at - 1].cpus && picks[at].offer.cores == picks[at - 1].offer.cores &&
        picks[at].offer.cpus == picks[at - 1].offer.cpus &&
        &shape == &prospect.site.hardware.shape_of(picks[at - 1].node) &&
        !may_share_sockets(prospect, picks[at].node) && !may_share_sockets(prospect, picks[at - 1].node)) {
      const NodeShare& before = allocation.nodes.back();
      NodeShare& share = allocation.nodes.emplace_back();
      share.node = picks[at].node;
      share.cpus = before.cpus;
      share.cores = before.cores;
      continue;
    }
    // A node that is left without a task keeps every core that it offered, and counts none.
    if (cpus == 0 && !demand.takes_whole_nodes) {
      allocation.nodes.push_back({.node = picks[at].node, .cores = picks[at].offer.cores});
      continue;
    }
    std::optional<Bits> cores = demand.takes_whole_nodes
                                    ? (demand.reserves_cores ? picks[at].offer.cores : shape.usable_cores())
                                    : pick_cores(prospect.site, demand, shape, picks[at].offer.cores, cpus);
    if (!cores || cores->none()) return std::nullopt;
    if (may_share_sockets(prospect, picks[at].node)) *cores &= free_cores_of(prospect, shape, picks[at].node);
    if (demand.takes_whole_nodes || charges_whole_cores(demand)) cpus = cores->count() * shape.cpus_per_core;
    if (demand.reserves_cores && demand.asked->specialized_threads != 0)
      cpus = std::min(cpus, picks[at].offer.cpus);
    allocation.nodes.push_back(
        {.node = picks[at].node, .cpus = static_cast<std::uint32_t>(cpus), .cores = std::move(*cores)});
  }
  if (!pick_devices(prospect, picks, *portions, allocation.nodes)) return std::nullopt;
  for (std::size_t at = 0; at < allocation.nodes.size() && demand.rules->counts_memory; ++at) {
    NodeShare& share = allocation.nodes[at];
    share.memory = memory_of(prospect, share, picks[at].offer);
    // Memory that follows GPUs is not checked again, though a node may give more of them than it offered.
    if (!demand.memory_follows_gpus && bounded(share.memory) > prospect.free_memory(share.node))
      return std::nullopt;
  }
  if (demand.rules->layers > 1 && prospect.view.kind != View::Taken::idle) {
    allocation.sorts_layers = prospect.view.kind == View::Taken::layer;
    allocation.layer = first_free_layer(prospect.occupancy, allocation);
  }
  return allocation;
}

}  // namespace confc::scheduling
