#include "scheduler/reservations/reservation_book.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "scheduler/reservations/reserved_devices.h"

namespace confc::scheduling {
namespace {

using accounting::Attribute;
using accounting::NameList;

bool names_those_allowed(const NameList& list) { return !list.empty() && !list.front().starts_with('-'); }

// A list names either those who may, or with "-" those who may not.
template <typename Matches>
bool list_admits(const NameList& list, Matches matches) {
  const bool is_named = std::ranges::any_of(
      list, [&](std::string_view name) { return matches(name.substr(name.starts_with('-') ? 1 : 0)); });
  return is_named == names_those_allowed(list);
}

// Slurm takes a job that has no time limit yet for one of MaxTime, and UNLIMITED for a year.
SimTime end_if_started(const PartitionCandidate& job, SimTime now) {
  const std::uint64_t minutes =
      job.time_source == JobTime::Source::partition ? job.demand->rules->partition->max_time : job.time_limit;
  return now + (limit_seconds(minutes) == never ? SimTime{365} * 86400 : limit_seconds(minutes));
}

// By how much its times lie before what its line says, since it is made before any job comes.
SimTime lead_of(const ReservationRules& reservation) {
  return reservation.times.is_from_now && reservation.times.recurrence != Recurrence::floating ? 1 : 0;
}

bool begins_before_end(const ReservationRules& reservation, const PartitionCandidate& job, SimTime now) {
  return reservation.times.at(now).begin - lead_of(reservation) < end_if_started(job, now);
}

}  // namespace

ReservationBook::ReservationBook(const SiteRules& site, const AccountRules& accounts,
                                 const StartingState& start)
    : site_(site), accounts_(accounts), all_(reservation_rules(site, start)) {}

const ReservationRules* ReservationBook::find(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &ReservationRules::name);
  return found == all_.end() ? nullptr : &*found;
}

bool ReservationBook::admits(const ReservationRules& reservation, const JobCharge& charge,
                             bool must_be_sure) const {
  if (reservation.times.recurrence == Recurrence::floating) return false;
  if (charge.is_root()) return true;
  const accounting::AttributeValues& values = reservation.source->values;
  const NameList& users = values.names(Attribute::users);
  const NameList& accounts = values.names(Attribute::accounts);
  const auto passes = [&](const NameList& list, bool is_known, const auto& matches) {
    return is_known ? list_admits(list, matches) : !must_be_sure || !names_those_allowed(list);
  };
  // An account stands for those below it too, unless users are named beside it.
  const bool has_tree = charge.association && site_.cluster.flags.enforce.associations &&
                        !(names_those_allowed(users) && names_those_allowed(accounts));
  const bool knows_account = !charge.account.empty() || (accounts_.is_known() && !charge.stands_in);
  return passes(users, !charge.stands_in,
                [&](std::string_view name) { return name == charge.owner->user; }) &&
         passes(values.names(Attribute::groups), charge.groups.has_value(),
                [&](std::string_view name) { return std::ranges::count(*charge.groups, name) > 0; }) &&
         passes(accounts, knows_account,
                [&](std::string_view name) {
                  return has_tree ? accounts_.is_within(*charge.association, name)
                                  : iequals(name, charge.account);
                }) &&
         passes(values.names(Attribute::allowed_qos), charge.qos != nullptr,
                [&](std::string_view name) { return iequals(name, charge.qos->name()); }) &&
         list_admits(values.names(Attribute::allowed_partitions), [&](std::string_view name) {
           return name == site_.cluster.partitions[charge.partition].name;
         });
}

SimTime ReservationBook::opens_at(const PartitionCandidate& job, SimTime now) const {
  const ReservationRules* own = job.reservation;
  if (!own || own->is_flexible) return now;
  if (own->nodes.none() && !own->is_nodeless) return never;
  const TimeWindow window = own->times.at(now);
  if (job.is_attracted && site_.policy.magnets_mind_end &&
      end_if_started(job, now) > window.end - lead_of(*own))
    return never;
  return std::max(window.begin, now);
}

bool ReservationBook::stands_in_the_way(const ReservationRules& other, const PartitionCandidate& job,
                                        SimTime now) const {
  const ReservationRules* own = job.reservation;
  if (&other == own || !begins_before_end(other, job, now)) return false;
  return !own || !(own->is_maintenance || (own->overlaps && !other.is_maintenance));
}

ReservedRoom ReservationBook::room_for(const PartitionCandidate& job, SimTime now) const {
  const ReservationRules* own = job.reservation;
  ReservedRoom room{Bits(site_.node_count(), true), {}};
  for (const ReservationRules& other : all_) {
    if (!stands_in_the_way(other, job, now)) continue;
    if (other.has_whole_nodes() || (!own && job.demand->takes_whole_nodes)) {
      room.nodes -= other.nodes;
    } else if (!own || (own->is_flexible && site_.policy.flex_minds_reserved_cores)) {
      room.closed_cores.push_back(&other.own.cores);
      if (!own && spells_gres_alike(site_.policy, other, job.demand->asked->gres))
        room.closed_devices.push_back(&other.own.devices);
    }
  }
  if (!own || own->is_flexible || own->has_whole_nodes()) return room;
  room.closed_cores.push_back(&own->rest.cores);
  if (spells_gres_alike(site_.policy, *own, job.demand->asked->gres)) {
    room.closed_devices.push_back(&own->rest.devices);
  } else if (site_.policy.reservations_refuse_other_types) {
    room.closed_devices.insert(room.closed_devices.end(), {&own->own.devices, &own->rest.devices});
  }
  return room;
}

bool ReservationBook::is_covered(const PartitionCandidate& job, SimTime now) const {
  if (!job.reservation) return false;
  Bits nodes = job.reservation->confines_jobs() ? job.reservation->nodes : Bits(site_.node_count(), true);
  if (site_.policy.covers_by_partition) nodes &= site_.partitions[job.partition].nodes;
  return nodes.any() && !nodes.intersects(room_for(job, now).nodes);
}

Count ReservationBook::licenses_kept_from(const PartitionCandidate& job, std::uint32_t license,
                                          SimTime now) const {
  Count count = 0;
  for (const ReservationRules& other : all_) {
    if (&other != job.reservation && begins_before_end(other, job, now)) count += other.licenses[license];
  }
  return count;
}

SimTime ReservationBook::next_change(SimTime now, SimTime horizon) const {
  SimTime next = never;
  for (const ReservationRules& reservation : all_) {
    if (reservation.times.recurrence == Recurrence::floating) continue;
    const TimeWindow window = reservation.times.at(now);
    const SimTime time = window.begin > now ? window.begin : window.end;
    if (time <= std::max(horizon, reservation.times.first.end)) next = std::min(next, time);
  }
  return next;
}

}  // namespace confc::scheduling
