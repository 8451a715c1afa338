#include "scheduler/reservations/reserved_devices.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/model/gres.h"
#include "compiler/source/text.h"
#include "scheduler/admission/gres_needs.h"
#include "scheduler/select/search.h"

namespace confc::scheduling {
namespace {

std::vector<GresRequest> reserved_gres(const accounting::Reservation& source) {
  constexpr std::string_view prefix = "gres/";
  std::vector<GresRequest> all;
  for (const auto& [attribute, per] : {std::pair{accounting::Attribute::tres, GresRequest::Per::job},
                                       {accounting::Attribute::tres_per_node, GresRequest::Per::node}}) {
    for (const accounting::TresAmount& amount : source.values.tres(attribute)) {
      if (!amount.name.starts_with(prefix) || amount.count == 0) continue;
      const std::size_t colon = std::min(amount.name.find(':'), amount.name.size());
      all.push_back({per, amount.name.substr(prefix.size(), colon - prefix.size()),
                     amount.name.substr(std::min(colon + 1, amount.name.size())), amount.count});
    }
  }
  return all;
}

Found place_as_job(const SiteRules& site, const Occupancy& occupancy, const ReservedSize& size,
                   const ReservationRules& rules) {
  const Resources asked{.tasks_per_core = 1,
                        .threads_per_core = 1,
                        .gres = rules.gres,
                        .enforce_binding = true,
                        .distribution = {.nodes = Distribution::Pattern::block}};
  // No limit or default of a partition applies.
  const Partition plain;
  const PartitionRules open{.partition = &plain, .nodes = size.pool, .unit = site.partitions.front().unit};
  const FeatureRule any{.allowed = size.pool};
  Demand demand;
  demand.asked = &asked;
  demand.rules = &open;
  demand.features = &any;
  demand.eligible = &size.pool;
  demand.max_nodes = size.takes_all ? size.pool.count() : size.nodes;
  demand.min_nodes = or_else(demand.max_nodes, 1);
  demand.tasks = size.cores;
  demand.min_cpus = std::max(size.cores, demand.min_nodes);
  if (rules.source->values.has(accounting::Attribute::tres_per_node))
    demand.tasks_per_node = demand.cpus_per_node = std::max<Count>(size.cores / demand.min_nodes, 1);
  if (size.takes_all) demand.goal.required = &size.pool;
  auto needs = gres_needs_of(site, asked, demand);
  if (!needs) return tl::unexpected(Obstacle::none);
  demand.gres = std::move(*needs);
  fit_to_partition(site, demand);
  return find_allocation(site, occupancy, demand, size.pool, Moment::now);
}

// The device whose state counts for the one at this place. See Policy::reserves_gres_by_line.
std::size_t deciding_device(const SiteRules& site, NodeId node, std::size_t at) {
  const std::vector<NodeDevice>& devices = site.hardware.shape_of(node).devices;
  const NodeDevice& device = devices[at];
  if (!site.policy.reserves_gres_by_line || !device.is_tracked || !device.index || device.slice) return at;
  const std::vector<GresDevice>& listed =
      site.cluster.gres().of(node).find(site.hardware.gres_names[device.name])->devices;
  std::uint32_t line = 0;
  for (std::size_t next = 1; next < listed.size() && listed[next].index <= device.index; ++next) {
    if (!listed[next].line || listed[next].line != listed[next - 1].line) ++line;
  }
  const auto other = std::ranges::find_if(
      devices, [&](const NodeDevice& each) { return each.name == device.name && each.index == line; });
  return other == devices.end() ? at : static_cast<std::size_t>(other - devices.begin());
}

}  // namespace

bool reserves_devices(const SiteRules& site, const accounting::Reservation& source) {
  return site.policy.reserves_gres && site.plugin == SelectPlugin::cons_tres &&
         !reserved_gres(source).empty();
}

bool spells_gres_alike(const Policy& policy, const ReservationRules& reservation,
                       const std::vector<GresRequest>& gres) {
  const auto are_alike = [&](const GresRequest& reserved, const GresRequest& asked) {
    return reserved.name == asked.name && (iequals(reserved.type, asked.type) ||
                                           (asked.type.empty() && policy.reservations_refuse_other_types));
  };
  return std::ranges::find_first_of(reservation.gres, gres, are_alike) != reservation.gres.end();
}

bool give_devices(const SiteRules& site, const ReservedSize& size,
                  std::span<const ReservationRules* const> rivals, ReservationRules& rules) {
  rules.gres = reserved_gres(*rules.source);
  Occupancy occupancy(site);
  for (const ReservationRules* rival : rivals) {
    // One that asks for no cores is not kept off those of others.
    if (size.cores > 0) occupancy.hold_cores(rival->own.cores, true);
    occupancy.hold_rest(rival->own.cores, true);
    if (!spells_gres_alike(site.policy, *rival, rules.gres)) continue;
    for (const DeviceAmount& amount : rival->own.devices) occupancy.hold_device(amount);
  }
  const Found found = place_as_job(site, occupancy, size, rules);
  if (!found) return false;
  rules.nodes = Bits(site.node_count());
  Occupancy alone(site);
  alone.hold_rest(*found, true);
  for (const NodeShare& share : found->nodes) {
    const NodeShape& shape = site.hardware.shape_of(share.node);
    rules.nodes.set(share.node);
    rules.own.cores.nodes.push_back({.node = share.node, .cores = share.cores});
    rules.rest.cores.nodes.push_back({.node = share.node, .cores = shape.usable_cores() - share.cores});
    for (std::size_t at = 0; at < shape.devices.size(); ++at) {
      const NodeDevice& device = shape.devices[at];
      // Its jobs may have any of a GRES that it does not name.
      if (std::ranges::count(rules.gres, site.hardware.gres_names[device.name], &GresRequest::name) == 0)
        continue;
      const Count count = alone.load(share.node).devices[deciding_device(site, share.node, at)];
      if (count > 0) rules.own.devices.push_back({share.node, at, count});
      if (count < device.count) rules.rest.devices.push_back({share.node, at, device.count - count});
    }
  }
  return true;
}

}  // namespace confc::scheduling
