#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/accounting/times.h"
#include "compiler/diff/risks.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

using accounting::Attribute;
using accounting::Reservation;

Finding& refuse_resource(const Context& context, const Reservation& reservation, Attribute field,
                         std::string_view what, std::string remedy, Report& report) {
  const Declaration declaration = declaration_of(reservation);
  return report.error(place_of(context, declaration, field), {},
                      fmt::format("{} {}", declaration.title(), printable(what)), std::move(remedy));
}

// The nodes that it names and the cluster has.
std::vector<NodeId> check_reserved_nodes(const Context& context, const Reservation& reservation,
                                         Report& report) {
  const std::string_view list = reservation.values.text(Attribute::nodes);
  if (list.empty() || iequals(list, "ALL")) return {};
  auto names = expand_hosts(list);
  if (!names) {
    refuse_resource(context, reservation, Attribute::nodes, "has a bad host list: " + names.error().cause,
                    "Write it as in n[1-4,7].", report);
    return {};
  }
  std::vector<NodeId> nodes;
  std::erase_if(*names, [&](const std::string& name) {
    const auto node = context.cluster.find_node(name);
    if (node) nodes.push_back(*node);
    return node || std::ranges::count(context.cluster.node_sets, name, &NodeSet::name) > 0;
  });
  if (!names->empty() && knows_slurm_conf(context) && nodes_are_known(context)) {
    Finding& finding =
        refuse_resource(context, reservation, Attribute::nodes,
                        fmt::format("names {}, which no NodeName line defines", name_list(std::move(*names))),
                        "Correct the name, or define the node.", report);
    if (has_dynamic_nodes(context)) finding.severity = Severity::warning;
  }
  return nodes;
}

void check_reserved_partitions(const Context& context, const Reservation& reservation, Report& report) {
  const Cluster& cluster = context.cluster;
  const auto require = [&](Attribute field, std::string_view name) {
    if (name.starts_with('-')) name.remove_prefix(1);
    if (name.empty() || cluster.find_partition(name) != nullptr) return;
    refuse_resource(
        context, reservation, field, fmt::format("names partition `{}`, which is not defined", name),
        NameSuggester(cluster.partitions, "Correct the name, or define the partition.").remedy_for(name),
        report);
  };
  const std::string_view named = reservation.values.text(Attribute::partition);
  require(Attribute::partition, named);
  for (const std::string& name : reservation.values.names(Attribute::allowed_partitions))
    require(Attribute::allowed_partitions, name);

  const std::uint64_t wanted = reservation.values.number(Attribute::node_count).value_or(0);
  const Partition* source = named.empty() ? cluster.default_partition() : cluster.find_partition(named);
  if (source == nullptr || wanted <= source->nodes.size() || !nodes_are_known(context) ||
      has_dynamic_nodes(context))
    return;
  if (reservation.values.has(Attribute::nodes) || reservation.values.has(Attribute::allowed_partitions))
    return;
  Finding& finding = refuse_resource(
      context, reservation, Attribute::node_count,
      fmt::format("asks for {} nodes, and partition {} has {}", wanted, source->name, source->nodes.size()),
      "Ask for fewer, or name another partition.", report);
  if (context.release < Release::v23_02) finding.severity = Severity::warning;
}

void check_reserved_licenses(const Context& context, const Reservation& reservation, Report& report) {
  const diff::LicenseCounts there = diff::license_counts(context.config.value("Licenses"));
  for (const auto& [name, count] : diff::license_counts(reservation.values.text(Attribute::licenses))) {
    const auto found = there.find(name);
    if (name.find('@') != std::string::npos || (found != there.end() && found->second >= count)) continue;
    Finding& finding = refuse_resource(context, reservation, Attribute::licenses,
                                       fmt::format("asks for {} of license `{}`, and slurm.conf has {}",
                                                   count, name, found == there.end() ? 0 : found->second),
                                       "Correct it here, or in `Licenses` of slurm.conf.", report);
    if (found == there.end() && context.cluster.plugins.slurmdbd) finding.severity = Severity::warning;
  }
}

struct NodeBooking {
  std::int64_t start = 0;
  std::int64_t end = 0;
  const Reservation* reservation = nullptr;
  std::vector<NodeId> nodes;
};

// Empty unless it holds whole nodes, alone, between two dates.
std::optional<NodeBooking> booking_of(const Reservation& reservation, std::vector<NodeId> nodes) {
  using enum accounting::ReservationFlag;
  const accounting::AttributeValues& values = reservation.values;
  if (reservation.has(overlap) || reservation.has(maint) || reservation.has(time_float)) return std::nullopt;
  for (const Attribute part :
       {Attribute::core_count, Attribute::node_count, Attribute::tres, Attribute::tres_per_node}) {
    if (values.has(part)) return std::nullopt;
  }
  const auto start = accounting::calendar_seconds(values.text(Attribute::start_time));
  auto end = accounting::calendar_seconds(values.text(Attribute::end_time));
  constexpr std::uint64_t year = 365 * 1440;  // what UNLIMITED means here
  if (const auto minutes = values.number(Attribute::duration); start && minutes)
    end = *start + (static_cast<std::int64_t>(*minutes == unlimited ? year : *minutes) * 60);
  return start && end ? std::optional(NodeBooking{*start, *end, &reservation, std::move(nodes)})
                      : std::nullopt;
}

void check_overlaps(const Context& context, std::vector<NodeBooking> all, Report& report) {
  std::ranges::stable_sort(all, {}, &NodeBooking::start);
  std::vector<const NodeBooking*> holders(context.cluster.nodes.size());
  for (const NodeBooking& held : all) {
    bool is_reported = false;
    for (const NodeId node : held.nodes) {
      const NodeBooking*& holder = holders[node];
      if (holder != nullptr && holder != &held && holder->end > held.start &&
          !std::exchange(is_reported, true)) {
        refuse_resource(context, *held.reservation, Attribute::nodes,
                        fmt::format("holds {} while reservation {} does", context.cluster.nodes[node].name,
                                    holder->reservation->name),
                        "Move one of them, or add `Flags=OVERLAP`.", report)
            .severity = Severity::warning;
      }
      if (holder == nullptr || holder->end < held.end) holder = &held;
    }
  }
}

void check_reservation_resources(const Context& context, Report& report) {
  std::vector<NodeBooking> all;
  for (const Reservation* reservation : whole_reservations(context)) {
    if (auto held = booking_of(*reservation, check_reserved_nodes(context, *reservation, report)))
      all.push_back(std::move(*held));
    if (!knows_slurm_conf(context)) continue;
    check_reserved_partitions(context, *reservation, report);
    check_reserved_licenses(context, *reservation, report);
  }
  if (!all.empty()) check_overlaps(context, std::move(all), report);
}

}  // namespace

extern const Rule reservation_resources_rule{
    .name = "reservation-resources",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A reservation asks for nodes, a partition or licenses that the cluster lacks.",
    .explanation =
        "scontrol refuses it. Without `Nodes` or `PartitionName`, the nodes come from the default partition. "
        "Two reservations may share a node at one time only if one has the flag OVERLAP or MAINT. Where "
        "nodes may register themselves, or licenses come from the database, an unknown one is only a "
        "warning.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES\n"
        "--- reservations.cfg\n"
        "ReservationName=patch StartTime=2030-03-01T08:00 Duration=60 Users=root Nodes=n[3-5]\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES\n"
        "--- reservations.cfg\n"
        "ReservationName=patch StartTime=2030-03-01T08:00 Duration=60 Users=root Nodes=n[3-4]\n",
    .check = check_reservation_resources,
};

}  // namespace confc::lint
