#include "scheduler/select/filters.h"

#include <algorithm>
#include <map>
#include <utility>

namespace confc::scheduling {
namespace {

template <bool (*suffices)(const Demand&, const NodeShape&)>
void by_model(const Prospect& prospect, Bits& nodes) {
  const NodeHardware& hardware = prospect.site.hardware;
  for (const NodeModel& model : hardware.models) {
    if (!suffices(prospect.demand, hardware.shapes[model.shape])) model.nodes.remove_from(nodes);
  }
}

bool has_cpus(const Demand& demand, const NodeShape& shape) { return demand.cpus_per_node <= shape.cpus; }

bool has_layout(const Demand& demand, const NodeShape& shape) {
  return demand.sockets_per_node <= shape.sockets && demand.cores_per_socket <= shape.cores_per_socket &&
         demand.threads_per_core <= shape.threads;
}

void by_real_memory(const Prospect& prospect, Bits& nodes) {
  prospect.site.hardware.real_memory.drop_below(prospect.demand.memory.megabytes, nodes);
}

void by_tmp_disk(const Prospect& prospect, Bits& nodes) {
  prospect.site.hardware.tmp_disk.drop_below(bounded(prospect.demand.asked->tmp_disk.value_or(0)), nodes);
}

void by_constraint(const Prospect& prospect, Bits& nodes) { nodes &= prospect.demand.features->allowed; }

void by_exclusion(const Prospect& prospect, Bits& nodes) {
  if (prospect.demand.excluded) nodes -= *prospect.demand.excluded;
}

void by_state(const Prospect& prospect, Bits& nodes) { nodes &= prospect.occupancy.usable; }

void by_sharing(const Prospect& prospect, Bits& nodes) {
  const Occupancy& occupancy = prospect.occupancy;
  const NodeSharing sharing = prospect.demand.sharing;
  nodes -= sharing == NodeSharing::whole_node ? occupancy.running : occupancy.closed;
  if (sharing == NodeSharing::shared_cores && prospect.site.plugin != SelectPlugin::linear)
    nodes -= occupancy.unshared;
}

void by_user(const Prospect& prospect, Bits& nodes) {
  const Occupancy& occupancy = prospect.occupancy;
  const Demand& demand = prospect.demand;
  if (!demand.bars_other_users && occupancy.owners == 0) return;
  const Bits& contested = demand.bars_other_users ? occupancy.running : occupancy.owned;
  if (!demand.user) {
    nodes -= contested;
    return;
  }
  const auto is_other = [&](const Tenancy& tenancy) { return tenancy.user != *demand.user; };
  for (const NodeId node : nodes& contested) {
    if (std::ranges::any_of(occupancy.load(node).tenancies, is_other)) nodes.reset(node);
  }
}

void by_held_blocks(const Prospect& prospect, Bits& nodes) {
  if (!prospect.site.has_blocks) return;
  const Occupancy& occupancy = prospect.occupancy;
  nodes -= occupancy.fenced;
  const NodeTopology* topology = prospect.demand.topology;
  if (prospect.demand.holds_blocks && topology && topology->ruled_nodes())
    nodes -= topology->with_peers(occupancy.running | occupancy.fenced);
}

void by_free_cores(const Prospect& prospect, Bits& nodes) {
  prospect.occupancy.by_cores.keep_at_least(prospect.demand.least_cores, nodes);
}

void by_free_memory(const Prospect& prospect, Bits& nodes) {
  const Demand& demand = prospect.demand;
  if (demand.rules->counts_memory) prospect.occupancy.by_memory.keep_at_least(demand.least_memory, nodes);
}

void by_free_gpus(const Prospect& prospect, Bits& nodes) {
  const Demand& demand = prospect.demand;
  if (demand.least_gpus > 0) prospect.occupancy.by_gpus.keep_at_least(demand.least_gpus, nodes);
}

struct FilterStep {
  NodeFilter filter;
  FilterStage stage;
  void (*narrow)(const Prospect&, Bits&);
};

constexpr FilterStep filter_steps[] = {
    {NodeFilter::constraint, FilterStage::hardware, by_constraint},
    {NodeFilter::excluded, FilterStage::hardware, by_exclusion},
    {NodeFilter::unusable, FilterStage::state, by_state},
    {NodeFilter::sharing, FilterStage::company, by_sharing},
    {NodeFilter::other_users, FilterStage::company, by_user},
    {NodeFilter::held_blocks, FilterStage::company, by_held_blocks},
    {NodeFilter::cpus, FilterStage::hardware, by_model<has_cpus>},
    {NodeFilter::cpus, FilterStage::room, by_free_cores},
    {NodeFilter::memory, FilterStage::hardware, by_real_memory},
    {NodeFilter::memory, FilterStage::room, by_free_memory},
    {NodeFilter::gres, FilterStage::room, by_free_gpus},
    {NodeFilter::tmp_disk, FilterStage::hardware, by_tmp_disk},
    {NodeFilter::node_layout, FilterStage::hardware, by_model<has_layout>},
};

// The stages that a search goes through in that view.
bool is_run(FilterStage stage, const Prospect& prospect) {
  if (prospect.view.kind == View::Taken::idle) return stage == FilterStage::hardware;
  if (stage != FilterStage::room) return stage != FilterStage::hardware;
  return prospect.view.kind == View::Taken::every_job && prospect.site.plugin != SelectPlugin::linear;
}

}  // namespace

void filter_nodes(FilterStage stage, const Prospect& prospect, Bits& nodes) {
  for (const FilterStep& step : filter_steps) {
    if (step.stage == stage) step.narrow(prospect, nodes);
  }
}

std::vector<Rejection> trace_filters(const Prospect& prospect) {
  const Demand& demand = prospect.demand;
  Bits left = prospect.view.kind == View::Taken::idle ? demand.rules->nodes : *demand.eligible;
  std::map<std::pair<NodeFilter, std::size_t>, Bits> refused;
  const auto refused_by = [&](NodeFilter filter, std::size_t gres) -> Bits& {
    return refused.try_emplace({filter, gres}, left.size()).first->second;
  };
  const auto gpus =
      static_cast<std::size_t>(std::ranges::find_if(demand.gres, &GresNeed::gpu) - demand.gres.begin());
  for (const FilterStep& step : filter_steps) {
    if (!is_run(step.stage, prospect)) continue;
    Bits kept = left;
    step.narrow(prospect, kept);
    refused_by(step.filter, step.filter == NodeFilter::gres ? gpus : 0) |= left - kept;
  }
  for (const NodeId node : left) {
    if (const Offer offer = offer_of(prospect, node); offer.cpus == 0)
      refused_by(offer.refused_by, offer.refused_gres).set(node);
  }

  std::vector<Rejection> rejections;
  for (auto& [by, nodes] : refused) {
    nodes &= left;
    left -= nodes;
    if (nodes.any()) rejections.push_back({by.first, by.second, std::move(nodes)});
  }
  return rejections;
}

}  // namespace confc::scheduling
