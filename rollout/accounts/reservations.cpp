#include "rollout/accounts/reservations.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "compiler/accounting/changes.h"
#include "compiler/accounting/write.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"
#include "live/snapshot.h"

namespace confc::rollout {
namespace {

using accounting::Reservation;
using accounting::ReservationFlag;
using live::ShownReservation;

// The clock and the reservations are read one after the other.
constexpr WallTime clock_slack = 90;

void copy_fields(const AttributeValues& from, AttributeValues& to,
                 std::initializer_list<Attribute> attributes) {
  for (const Attribute attribute : attributes) {
    const auto* value = from.find(attribute);
    value != nullptr ? to.set(attribute, *value) : to.erase(attribute);
  }
}

// A floating reservation is shown with the start that it has at that moment.
Reservation declarable(const ShownReservation& shown, WallTime now) {
  Reservation settings = shown.settings;
  if (settings.has(ReservationFlag::time_float)) {
    const WallTime ahead = read_wall_time(settings.values.text(Attribute::start_time), now).time - now;
    settings.values.set(Attribute::start_time,
                        fmt::format("now+{}minutes", (std::max<WallTime>(ahead, 0) + 30) / 60));
  }
  return settings;
}

bool same_start(const Reservation& declared, const ShownReservation& shown, WallTime now) {
  const StatedTime stated = read_wall_time(declared.values.text(Attribute::start_time), now);
  const WallTime start = read_wall_time(shown.settings.values.text(Attribute::start_time), now).time;
  const WallTime period = period_of(declared);
  if (stated.kind == StatedTime::Kind::relative)
    return !declared.has(ReservationFlag::time_float) || std::abs(stated.time - start) <= clock_slack;
  if (stated.kind == StatedTime::Kind::time_of_day)
    return (start - stated.time) % (period == 3600 ? 3600 : 86400) == 0;
  if (period != 0) return (start - stated.time) % period == 0 && (start == stated.time || stated.time <= now);
  // Slurm starts one anew when its nodes change, and confc creates one late that is under way.
  return start == stated.time || (stated.time <= now && start <= now + clock_slack);
}

bool same_length(const Reservation& declared, const ShownReservation& shown, WallTime now) {
  const StatedTime start = read_wall_time(declared.values.text(Attribute::start_time), now);
  const StatedTime end = read_wall_time(declared.values.text(Attribute::end_time), now);
  const WallTime shown_start = read_wall_time(shown.settings.values.text(Attribute::start_time), now).time;
  const WallTime shown_end = read_wall_time(shown.end_time, now).time;
  const auto fixed = fixed_end(declared, now);
  if (fixed && std::abs(*fixed - shown_end) < 60) return true;
  if (const auto minutes = declared.values.number(Attribute::duration)) {
    const std::uint64_t stated = *minutes == unlimited ? 365 * 24 * 60 : *minutes;
    // Over a change to summer time, the end is an hour off while the duration is right.
    return stated == shown.settings.values.number(Attribute::duration) &&
           (!fixed || start.time == shown_start);
  }
  if (end.kind == StatedTime::Kind::relative) return true;
  if (end.kind == StatedTime::Kind::time_of_day) return (shown_end - end.time) % 86400 == 0;
  return !fixed && (start.kind != StatedTime::Kind::date || shown_end - shown_start == end.time - start.time);
}

// "a:2,b:1", whether they were given as Licenses or as TRES.
std::map<std::string, std::uint64_t> licenses_of(const AttributeValues& values) {
  std::map<std::string, std::uint64_t> counts;
  for (const std::string_view item : split(values.text(Attribute::licenses), ",;")) {
    const std::size_t sign = item.find_first_of(":=");
    counts[to_lower(item.substr(0, sign))] =
        sign == std::string_view::npos ? 1 : parse_decimal(item.substr(sign + 1)).value_or(0);
  }
  for (const accounting::TresAmount& amount : values.tres(Attribute::tres)) {
    if (amount.name.starts_with("license/")) counts[amount.name.substr(8)] = amount.count;
  }
  return counts;
}

accounting::TresAmounts gres_in_all(const AttributeValues& values, std::uint64_t nodes) {
  accounting::TresAmounts all;
  for (const Attribute attribute : {Attribute::tres, Attribute::tres_per_node}) {
    for (const auto& [name, count] : values.tres(attribute)) {
      if (name.starts_with("gres/"))
        set_amount(all, name, attribute == Attribute::tres ? count : count * nodes);
    }
  }
  return all;
}

bool same_nodes(const Reservation& declared, const ShownReservation& shown) {
  const AttributeValues& values = declared.values;
  const AttributeValues& live = shown.settings.values;
  const std::string_view nodes = values.text(Attribute::nodes);
  const auto count = values.has(Attribute::node_count) ? values.number(Attribute::node_count)
                                                       : amount_of(values.tres(Attribute::tres), "node");
  const auto cores = values.number(Attribute::core_count);
  const bool by_tres = values.has(Attribute::tres) || values.has(Attribute::tres_per_node);
  if (count && *count != shown.node_count) return false;
  if (gres_in_all(values, shown.node_count) != gres_in_all(live, shown.node_count)) return false;
  // With named nodes, some releases take the count for each of them.
  if (cores && *cores != shown.core_count && *cores * shown.node_count != shown.core_count) return false;
  if (!cores && !by_tres && live.has(Attribute::core_count)) return false;
  if (iequals(nodes, "ALL")) return count || live.text(Attribute::nodes) == "ALL";
  if (nodes.empty()) {
    const bool whole_partition = !count && !cores && !by_tres && !declared.has(ReservationFlag::any_nodes);
    return whole_partition ? live.text(Attribute::nodes) == "ALL" : !live.has(Attribute::nodes);
  }
  const std::vector<std::string> named = live::names_in(nodes);
  // With a count as well, Slurm chooses among the named nodes, or beside them.
  return count.has_value() || (live.text(Attribute::nodes) != "ALL" &&
                               fold_host_set(named) == fold_host_set(live::names_in(shown.nodes)));
}

NameList shown_flags(const Reservation& declared, const Reservation& live) {
  NameList flags = declared.values.names(Attribute::reservation_flags);
  std::ranges::replace(flags, std::string("PURGE_COMP"), std::string("PURGE_COMP=5:00"));
  // A partition without a word on nodes means all its nodes. FORCE_START matters only at the creation.
  const bool whole_partition =
      !declared.values.has(Attribute::nodes) && live.has(ReservationFlag::part_nodes);
  if (whole_partition) flags.emplace_back("PART_NODES");
  std::erase(flags, "FORCE_START");
  if (live.has(ReservationFlag::force_start)) flags.emplace_back("FORCE_START");
  return flags;
}

Reservation reconcile(const Reservation& declared, const ShownReservation& shown,
                      const LiveReservations& live) {
  Reservation result = declarable(shown, live.now);
  AttributeValues& values = result.values;
  const AttributeValues& stated = declared.values;
  copy_fields(stated, values,
              {Attribute::features, Attribute::burst_buffer, Attribute::users, Attribute::groups,
               Attribute::accounts, Attribute::allowed_qos, Attribute::allowed_partitions,
               Attribute::max_start_delay, Attribute::reservation_comment});
  values.set(Attribute::reservation_flags, shown_flags(declared, shown.settings));
  // Slurm takes the default partition where it must choose nodes.
  if (stated.has(Attribute::partition) || values.text(Attribute::partition) != live.default_partition)
    copy_fields(stated, values, {Attribute::partition});
  if (licenses_of(stated) != licenses_of(values))
    copy_fields(stated, values, {Attribute::licenses, Attribute::tres});
  if (!same_nodes(declared, shown)) {
    copy_fields(stated, values,
                {Attribute::nodes, Attribute::node_count, Attribute::core_count, Attribute::tres,
                 Attribute::tres_per_node});
  }
  if (!same_start(declared, shown, live.now)) {
    copy_fields(stated, values, {Attribute::start_time, Attribute::end_time, Attribute::duration});
  } else if (!same_length(declared, shown, live.now)) {
    copy_fields(stated, values, {Attribute::end_time, Attribute::duration});
    const auto end = fixed_end(declared, live.now);
    const StatedTime start = read_wall_time(stated.text(Attribute::start_time), live.now);
    const StatedTime first_end = read_wall_time(stated.text(Attribute::end_time), live.now);
    const WallTime shown_start = read_wall_time(values.text(Attribute::start_time), live.now).time;
    // The live one may have begun later than the declared one, or be a later turn of it.
    if (start.time != shown_start && (end || first_end.kind == StatedTime::Kind::date)) {
      values.erase(Attribute::duration);
      values.set(Attribute::end_time,
                 format_wall_time(end.value_or(first_end.time - start.time + shown_start)));
    }
  }
  return result;
}

bool same_reservation(const Reservation& one, const Reservation& other) {
  return changes_between(one.values, other.values, accounting::Entity::reservation).empty();
}

NameList flags_only_in(const Reservation& one, const Reservation& other) {
  NameList flags;
  std::ranges::set_difference(one.values.names(Attribute::reservation_flags),
                              other.values.names(Attribute::reservation_flags), std::back_inserter(flags));
  return flags;
}

bool can_update(Attribute attribute, const Reservation& before, const Reservation& after, WallTime now) {
  const auto shuts_out = [&](const Reservation& side) {
    return std::ranges::any_of(side.values.names(attribute),
                               [](const std::string& name) { return name.starts_with('-'); });
  };
  const auto can_switch = [](const std::string& flag) {
    static constexpr std::array flags{"DAILY",   "FLEX",    "HOURLY", "IGNORE_JOBS",  "MAGNETIC",   "MAINT",
                                      "WEEKDAY", "WEEKEND", "WEEKLY", "STATIC_ALLOC", "USER_DELETE"};
    return std::ranges::count(flags, flag) != 0;
  };
  switch (attribute) {
    case Attribute::start_time:
      return !before.has(ReservationFlag::time_float) &&
             read_wall_time(before.values.text(attribute), now).time > now + clock_slack;
    case Attribute::nodes:
    case Attribute::node_count:
      return !before.values.has(Attribute::core_count) && !before.has(ReservationFlag::part_nodes) &&
             before.values.has(attribute) == after.values.has(attribute);
    case Attribute::users:
    case Attribute::groups:
    case Attribute::accounts:
    case Attribute::allowed_qos:
    case Attribute::allowed_partitions:
      // A list of those who are shut out is merged into the one that is there.
      return !after.values.has(attribute) || !before.values.has(attribute) ||
             (!shuts_out(before) && !shuts_out(after));
    case Attribute::reservation_flags:
      return std::ranges::all_of(flags_only_in(before, after), can_switch) &&
             std::ranges::all_of(flags_only_in(after, before), [&](const std::string& flag) {
               return can_switch(flag) || flag == "OVERLAP";
             });
    case Attribute::partition:
      return after.values.has(attribute) && after.values.has(Attribute::nodes) &&
             !after.has(ReservationFlag::part_nodes);
    case Attribute::features:
    case Attribute::core_count:
    case Attribute::tres:
    case Attribute::tres_per_node:
      return false;
    default:
      return true;
  }
}

AccountsCommand scontrol_for(const std::string& name, std::vector<std::string> words) {
  words.insert(words.begin(), "scontrol");
  return {std::move(words), {.reservations = {name}}};
}

void add_updates(const Reservation& before, Reservation after, WallTime now, AccountsCommands& commands) {
  const bool moves = before.values.text(Attribute::start_time) != after.values.text(Attribute::start_time);
  if (moves) after = as_of(after, now).value_or(after);
  const std::vector<std::string> start{"update", "ReservationName=" + after.name};
  if (const NameList going = flags_only_in(before, after); !going.empty())
    commands.push_back(scontrol_for(after.name, {start[0], start[1], "Flags-=" + join(going)}));
  std::vector<std::string> words = start;
  if (const NameList coming = flags_only_in(after, before); !coming.empty())
    words.push_back("Flags+=" + join(coming));
  for (const accounting::AttributeChange& change : changes_between(before.values, after.values)) {
    const Attribute attribute = change.attribute;
    if (attribute == Attribute::reservation_flags || attribute == Attribute::duration) continue;
    words.push_back(fmt::format(
        "{}={}", facts_of(attribute).command,
        change.after ? format_value(attribute, *change.after) : std::string(facts_of(attribute).clear)));
  }
  // One that was given an EndTime keeps it when its start moves.
  const auto* duration = after.values.find(Attribute::duration);
  if (duration != nullptr &&
      (moves || before.values.number(Attribute::duration) != after.values.number(Attribute::duration)))
    words.push_back("Duration=" + format_value(Attribute::duration, *duration));
  if (words != start) commands.push_back(scontrol_for(after.name, std::move(words)));
}

}  // namespace

const ShownReservation* LiveReservations::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(all, [&](const ShownReservation& each) { return each.settings.name == name; });
  return found == all.end() ? nullptr : &*found;
}

accounting::Reservations LiveReservations::settings() const {
  accounting::Reservations reservations;
  for (const ShownReservation& shown : all) reservations.all.push_back(declarable(shown, now));
  return reservations;
}

accounting::Reservations reconciled(const LiveReservations& live, const accounting::Reservations& declared) {
  accounting::Reservations result;
  for (const Reservation& reservation : declared.all) {
    if (const ShownReservation* shown = live.find(reservation.name)) {
      // It is in its last seconds, or somebody has made it longer. A start in the past cannot be given again.
      const bool over = !as_of(reservation, live.now);
      if (!over || same_length(reservation, *shown, live.now))
        result.all.push_back(reconcile(reservation, *shown, live));
    } else if (as_of(reservation, live.now)) {
      result.all.push_back(reservation);
    }
  }
  return result;
}

std::set<std::string> differing_reservations(const LiveReservations& live, const std::set<std::string>& names,
                                             const accounting::Reservations& wanted) {
  const accounting::Reservations before = live.settings();
  const accounting::Reservations after = reconciled(live, wanted);
  std::set<std::string> differing;
  for (const std::string& name : names) {
    const Reservation* old = before.find(name);
    const Reservation* goal = after.find(name);
    if (old == nullptr || goal == nullptr ? old != goal : !same_reservation(*old, *goal))
      differing.insert(name);
  }
  return differing;
}

bool needs_recreating(const Reservation& before, const Reservation& after, WallTime now) {
  return std::ranges::any_of(changes_between(before.values, after.values),
                             [&](const accounting::AttributeChange& change) {
                               return !can_update(change.attribute, before, after, now);
                             });
}

AccountsCommands reservation_commands(const LiveReservations& live, const std::set<std::string>& names,
                                      const accounting::Reservations& wanted) {
  const accounting::Reservations before = live.settings();
  const accounting::Reservations after = reconciled(live, wanted);
  AccountsCommands commands;
  AccountsCommands updates;
  std::vector<Reservation> coming;
  for (const std::string& name : differing_reservations(live, names, wanted)) {
    const Reservation* old = before.find(name);
    const Reservation* goal = after.find(name);
    if (old != nullptr && goal != nullptr && !needs_recreating(*old, *goal, live.now)) {
      add_updates(*old, *goal, live.now, updates);
      continue;
    }
    if (old != nullptr) commands.push_back(scontrol_for(name, {"delete", "ReservationName=" + name}));
    if (const auto fresh = goal != nullptr ? as_of(*wanted.find(name), live.now) : std::nullopt)
      coming.push_back(*fresh);
  }
  std::ranges::move(updates, std::back_inserter(commands));
  // Those that name their nodes go first, or Slurm might choose these very nodes for another.
  std::ranges::stable_partition(coming,
                                [](const Reservation& each) { return each.values.has(Attribute::nodes); });
  for (const Reservation& reservation : coming) {
    std::vector<std::string> words = reservation_arguments(reservation);
    words.insert(words.begin(), {"create", "reservation"});
    commands.push_back(scontrol_for(reservation.name, std::move(words)));
  }
  return commands;
}

}  // namespace confc::rollout
