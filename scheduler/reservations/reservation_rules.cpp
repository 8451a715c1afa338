#include "scheduler/reservations/reservation_rules.h"

#include <algorithm>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "scheduler/admission/features.h"
#include "scheduler/reservations/reserved_devices.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;
using accounting::Reservation;
using accounting::ReservationFlag;

std::optional<Timetable> timetable_of(const Reservation& source, const StartingState& start) {
  constexpr std::pair<ReservationFlag, Recurrence> recurrences[] = {
      {ReservationFlag::time_float, Recurrence::floating}, {ReservationFlag::hourly, Recurrence::hourly},
      {ReservationFlag::daily, Recurrence::daily},         {ReservationFlag::weekday, Recurrence::weekdays},
      {ReservationFlag::weekend, Recurrence::weekends},    {ReservationFlag::weekly, Recurrence::weekly}};
  const auto begin = parse_moment(source.values.text(Attribute::start_time), start);
  if (!begin) return std::nullopt;
  auto end = parse_moment(source.values.text(Attribute::end_time), start);
  if (const auto minutes = source.values.number(Attribute::duration); minutes && !end)
    end = std::min(*begin + limit_seconds(*minutes), never);
  if (!end || *end <= *begin) return std::nullopt;
  Timetable times{.first = {*begin, *end},
                  .is_from_now = istarts_with(source.values.text(Attribute::start_time), "now"),
                  .local_origin = start.time + start.utc_offset};
  for (const auto& [flag, recurrence] : recurrences) {
    if (times.recurrence == Recurrence::once && source.has(flag)) times.recurrence = recurrence;
  }
  return times;
}

// NodeCnt=4 or TRES=node=4.
Count count_asked(const Reservation& source, Attribute attribute, std::string_view tres) {
  return bounded(source.values.number(attribute).value_or(
      amount_of(source.values.tres(Attribute::tres), tres).value_or(0)));
}

Bits listed_nodes(const SiteRules& site, std::string_view list) {
  Bits nodes(site.node_count());
  for (const std::string& name : expand_hosts(list).value_or(std::vector<std::string>())) {
    const auto set = std::ranges::find(site.cluster.node_sets, name, &NodeSet::name);
    if (const auto node = site.cluster.find_node(name)) nodes.set(*node);
    if (set != site.cluster.node_sets.end()) nodes |= Bits::of(nodes.size(), set->nodes);
  }
  return nodes;
}

using Rivals = std::vector<const ReservationRules*>;

Rivals rivals_of(const ReservationRules& rules, const std::vector<ReservationRules>& earlier) {
  Rivals rivals;
  const TimeWindow own = rules.times.at(0);
  for (const ReservationRules& other : earlier) {
    if (other.times.at(own.begin).begin < own.end && !other.is_maintenance && !other.overlaps)
      rivals.push_back(&other);
  }
  return rivals;
}

// The nodes that Slurm may choose from: those of its partition that are up, suit it and are not reserved.
Bits nodes_to_choose_from(const SiteRules& site, const ReservationRules& rules, const Rivals& rivals,
                          bool shares_nodes) {
  const Partition* partition =
      rules.partition ? &site.cluster.partitions[*rules.partition] : site.cluster.default_partition();
  Bits pool = partition ? Bits::of(site.node_count(), partition->nodes) : Bits(site.node_count());
  const std::string features(rules.source->values.text(Attribute::features));
  if (const auto rule = match_features(site, features)) pool &= rule->allowed;
  for (const NodeId node : pool) pool.set(node, !is_unusable(site.cluster.nodes[node].state));
  for (const ReservationRules* rival : rivals) {
    if (!shares_nodes || rival->has_whole_nodes()) pool -= rival->nodes;
  }
  return pool;
}

Bits first_nodes(const SiteRules& site, const Bits& pool, Count nodes, Count cores) {
  Bits chosen(pool.size());
  const bool counts_nodes = nodes > 0;
  for (const SparseBits& tier : site.by_weight.all()) {
    for (const NodeId node : pool& tier) {
      if ((counts_nodes ? nodes : cores) <= 0) return chosen;
      chosen.set(node);
      --nodes;
      cores -= site.hardware.shape_of(node).usable_core_count();
    }
  }
  return chosen;
}

Bits first_cores(const SiteRules& site, NodeId node, Count count) {
  const NodeShape& shape = site.hardware.shape_of(node);
  Bits cores = shape.usable_cores();
  const auto& select = site.cluster.flags.select;
  const bool packs = select.resources.unit == ConsumableUnit::cpu || select.block_by_default;
  if (!site.policy.reserves_cores_across_sockets || packs) {
    cores.keep_first(static_cast<std::uint32_t>(count), 0, cores.size());
    return cores;
  }
  const std::vector<Count> usable = shape.count_by_socket(cores);
  std::vector<Count> taken(usable.size());
  for (std::size_t socket = 0; count > 0; socket = (socket + 1) % taken.size()) {
    if (taken[socket] == usable[socket]) continue;
    ++taken[socket];
    --count;
  }
  shape.keep_by_socket(cores, taken);
  return cores;
}

// Named or counted nodes share the cores evenly. Otherwise each is filled before the next.
void divide_cores(const SiteRules& site, Count cores, bool is_even, ReservationRules& rules) {
  Count nodes_left = rules.nodes.count();
  for (const NodeId node : rules.nodes) {
    const Bits all = site.hardware.shape_of(node).usable_cores();
    const Count here = std::min<Count>(is_even ? divide_up(cores, nodes_left--) : cores, all.count());
    Bits own = first_cores(site, node, here);
    cores -= here;
    rules.rest.cores.nodes.push_back({.node = node, .cores = all - own});
    rules.own.cores.nodes.push_back({.node = node, .cores = std::move(own)});
  }
}

void give_nodes(const SiteRules& site, const std::vector<ReservationRules>& earlier,
                ReservationRules& rules) {
  const Reservation& source = *rules.source;
  const std::string_view list = source.values.text(Attribute::nodes);
  const Count nodes = count_asked(source, Attribute::node_count, "node");
  Count cores = count_asked(source, Attribute::core_count, "cpu");
  if (const auto each = amount_of(source.values.tres(Attribute::tres_per_node), "cpu"))
    cores = times(bounded(*each), or_else(nodes, 1));
  const Rivals rivals = rivals_of(rules, earlier);
  if (reserves_devices(site, source) && !iequals(list, "ALL")) {
    Bits pool = list.empty() ? nodes_to_choose_from(site, rules, rivals, true) : listed_nodes(site, list);
    if (give_devices(site, {std::move(pool), !list.empty() && nodes == 0, nodes, cores}, rivals, rules))
      return;
  }
  if (iequals(list, "ALL") ||
      (list.empty() && nodes == 0 && cores == 0 && rules.partition && !rules.is_nodeless)) {
    rules.nodes = rules.partition ? site.partitions[*rules.partition].nodes : Bits(site.node_count(), true);
  } else if (!list.empty()) {
    rules.nodes = listed_nodes(site, list);
    if (nodes > 0) rules.nodes = first_nodes(site, rules.nodes, nodes, 0);
  } else {
    rules.nodes = first_nodes(site, nodes_to_choose_from(site, rules, rivals, false), nodes, cores);
  }
  if (cores == 0 || rules.nodes.none()) return;
  Count all = 0;
  for (const NodeId node : rules.nodes) all += site.hardware.shape_of(node).usable_core_count();
  if (cores < all) divide_cores(site, cores, !list.empty() || nodes > 0, rules);
}

std::vector<Count> licenses_of(const SiteRules& site, const Reservation& source) {
  const std::vector<License> named = parse_licenses(source.values.text(Attribute::licenses));
  std::vector<Count> counts;
  for (const License& license : site.licenses) {
    const auto own = std::ranges::find(named, license.name, &License::name);
    const auto as_tres = amount_of(source.values.tres(Attribute::tres), "license/" + to_lower(license.name));
    counts.push_back(own != named.end() ? std::max<Count>(own->count, 0) : bounded(as_tres.value_or(0)));
  }
  return counts;
}

}  // namespace

std::string who_may_use(const ReservationRules& reservation) {
  if (reservation.times.recurrence == Recurrence::floating) return "TIME_FLOAT, so no job may use it";
  std::vector<std::string> lists;
  for (const Attribute attribute : {Attribute::users, Attribute::groups, Attribute::accounts,
                                    Attribute::allowed_qos, Attribute::allowed_partitions}) {
    const accounting::NameList& names = reservation.source->values.names(attribute);
    if (!names.empty()) lists.push_back(std::string(facts_of(attribute).name) + "=" + join(names));
  }
  return "for " + join(lists, " ");
}

std::vector<ReservationRules> reservation_rules(const SiteRules& site, const StartingState& start) {
  std::vector<ReservationRules> all;
  if (!site.cluster.reservations || site.partitions.empty()) return all;
  std::vector<const Reservation*> sources;
  for (const Reservation& source : site.cluster.reservations->all) sources.push_back(&source);
  std::ranges::stable_sort(sources, {}, [](const Reservation* source) { return source->line.number; });
  for (const Reservation* source : sources) {
    const std::optional<Timetable> times = timetable_of(*source, start);
    if (!times || times->at(0).begin == never) continue;
    ReservationRules rules{.source = source,
                           .id = static_cast<std::uint32_t>(all.size()),
                           .times = *times,
                           .licenses = licenses_of(site, *source),
                           .is_flexible = source->has(ReservationFlag::flex),
                           .is_nodeless = source->has(ReservationFlag::any_nodes),
                           .is_magnetic = source->has(ReservationFlag::magnetic),
                           .is_maintenance = source->has(ReservationFlag::maint),
                           .overlaps = source->has(ReservationFlag::overlap)};
    if (const Partition* partition = site.cluster.find_partition(source->values.text(Attribute::partition)))
      rules.partition = static_cast<std::uint32_t>(partition - site.cluster.partitions.data());
    give_nodes(site, all, rules);
    all.push_back(std::move(rules));
  }
  return all;
}

}  // namespace confc::scheduling
