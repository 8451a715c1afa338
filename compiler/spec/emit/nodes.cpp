#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/emit/emit.h"
#include "compiler/spec/emit/gpus.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/fields.h"
#include "compiler/spec/machine_types.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

Result<Hardware> machine_hardware(const Word& name) {
  if (name.place.line == 0) return Hardware{};
  const MachineType* machine = find_machine_type(name.text);
  if (machine == nullptr) {
    std::vector<std::string_view> known;
    for (const MachineType& type : machine_types()) known.push_back(type.name);
    const std::string near = suggestion(name.text, known);
    return fail_at(
        name.place, fmt::format("unknown machine type `{}`", printable(name.text)),
        near + (near.empty() ? "" : " ") + "For a machine that confc does not list, give cpus and memory.");
  }
  const auto number = [&](std::string key, std::uint64_t value) {
    return SpecPair{std::move(key), std::to_string(value), name.place};
  };
  return Hardware{
      name,
      std::vector{Gpus{.type = machine->gpu_type, .count = machine->gpus, .place = name.place}},
      {number("Sockets", machine->sockets),
       number("CoresPerSocket", machine->cpus / machine->sockets / machine->threads_per_core),
       number("ThreadsPerCore", machine->threads_per_core), number("RealMemory", machine->usable_memory())}};
}

void lay_hardware_over(Hardware& below, const Hardware& above) {
  // These two say one thing, and Slurm complains when it gets both.
  if (find_pair(above.settings, Scope::node, "Sockets") != nullptr) {
    erase_pair(below.settings, Scope::node, "SocketsPerBoard");
  }
  if (find_pair(above.settings, Scope::node, "SocketsPerBoard") != nullptr) {
    erase_pair(below.settings, Scope::node, "Sockets");
  }
  lay_over(below.settings, Scope::node, above.settings);
  if (above.gpus) below.gpus = above.gpus;
}

Result<Hardware> type_hardware(const Spec& spec, const Word& name) {
  if (name.place.line == 0) return Hardware{};
  std::vector<std::string_view> known;
  for (const NodeType& type : spec.node_types) {
    if (type.name.text == name.text) return type.hardware;
    known.push_back(type.name.text);
  }
  if (spec.gaps.node_types) return Hardware{};
  return fail_at(name.place, fmt::format("no node type is named `{}`", printable(name.text)),
                 find_machine_type(name.text) != nullptr
                     ? "Did you mean `machine_type`?"
                     : suggestion(name.text, known, "Define it under node_types."));
}

// The machine type, then the node type, then the set's own fields.
Hardware hardware_of(const Emitting& from, const NodeSetSpec& set) {
  const auto or_nothing = [&](Result<Hardware> found) {
    return from.mistakes.pass(found) ? std::move(*found) : Hardware{};
  };
  const Hardware type = or_nothing(type_hardware(from.spec, set.type));
  const Word& own = set.hardware.machine_type;
  Hardware hardware = or_nothing(machine_hardware(own.place.line != 0 ? own : type.machine_type));
  lay_hardware_over(hardware, type);
  lay_hardware_over(hardware, set.hardware);
  for (const Word& feature : set.more_features)
    add_items(hardware.settings, Scope::node, {"Features", feature.text, feature.place});
  if (!hardware.gpus) hardware.gpus.emplace();
  std::erase_if(*hardware.gpus, [](const Gpus& gpus) { return gpus.count == 0; });
  return hardware;
}

bool lists_gpu(const SpecPair* pair) {
  return pair != nullptr && std::ranges::any_of(split(pair->value), [](std::string_view item) {
           return item.substr(0, item.find(':')) == "gpu";
         });
}

void emit_gpus(Hardware& hardware, const std::string& nodes, Draft& draft, Mistakes& mistakes) {
  const std::vector<Gpus>& kinds = *hardware.gpus;
  if (kinds.empty()) return;
  const Place place = kinds.front().place;
  if (const SpecPair* own = find_pair(hardware.settings, Scope::node, "Gres"); lists_gpu(own)) {
    mistakes.add_clash(own->place, "Gres repeats the GPUs that the node has already",
                       "Leave them out of Gres, or write `gpus: 0` to describe them yourself.", place,
                       "What gives it those GPUs");
  }
  const auto lines = gres_lines(kinds, nodes);
  if (!mistakes.pass(lines)) return;
  if (!draft.gres) draft.gres.emplace();
  draft.gres->lines.insert(draft.gres->lines.end(), lines->begin(), lines->end());
  add_items(hardware.settings, Scope::node, {"Gres", gres_of(kinds), place});
  if (!lists_gpu(find_pair(draft.settings, Scope::slurm, "GresTypes"))) {
    add_items(draft.settings, Scope::slurm, {"GresTypes", "gpu", place});
  }
}

Result<void> add_cloud_features(const Cloud& cloud, Hardware& hardware) {
  if (!cloud.reservation.empty() && cloud.capacity != Capacity::reservation) {
    return fail_at(cloud.place, "this set names a reservation but does not use one",
                   "Add `capacity: reservation`.");
  }
  if (cloud.reservation.find_first_of(", \t") != std::string::npos) {
    return fail_at(cloud.place, fmt::format("`{}` cannot be a reservation", printable(cloud.reservation)),
                   "Write one name.");
  }
  for (const std::string& feature :
       {hardware.machine_type.text, std::string(capacity_names.at(static_cast<std::size_t>(cloud.capacity))),
        cloud.reservation.empty() ? std::string() : "reservation-" + cloud.reservation}) {
    const SpecPair* own = find_pair(hardware.settings, Scope::node, "Features");
    if (feature.empty() || (own != nullptr && std::ranges::count(split(own->value), feature) != 0)) continue;
    add_items(hardware.settings, Scope::node, {"Features", feature, cloud.place});
  }
  return {};
}

// The line for `count` of a set's nodes. Lists with one item for each node are cut to match.
Pairs part_line(const SpecPair& head, const Pairs& settings, std::span<const std::string> nodes,
                std::size_t first, std::size_t count) {
  Pairs line{{head.key, fold_hosts(nodes.subspan(first, count)), head.place}};
  for (SpecPair pair : settings) {
    if (pair.key == "NodeAddr" || pair.key == "NodeHostname" || pair.key == "BcastAddr") {
      const auto items = expand_hosts(pair.value);
      if (items && items->size() == nodes.size())
        pair.value = fold_hosts(std::span(*items).subspan(first, count));
    }
    line.push_back(std::move(pair));
  }
  return line;
}

void emit_node_set(const Emitting& from, const NodeSetSpec& set, Draft& draft) {
  Hardware hardware = hardware_of(from, set);
  const std::vector<std::string>& nodes = from.roster.nodes_of(set);
  const Word& typed = set.nodes.text.empty() ? set.name : set.nodes;
  const SpecPair head{"NodeName", shortest_list(nodes, typed.text), typed.place};
  emit_gpus(hardware, head.value, draft, from.mistakes);
  if (set.cloud && !set.damaged) from.mistakes.pass(add_cloud_features(*set.cloud, hardware));
  Pairs& settings = hardware.settings;
  if (!set.cloud || nodes.empty()) {
    settings.insert(settings.begin(), head);
    draft.nodes.push_back(std::move(settings));
    return;
  }
  const Cloud& cloud = *set.cloud;
  if (cloud.static_count > 0) draft.nodes.push_back(part_line(head, settings, nodes, 0, cloud.static_count));
  lay_over(settings, Scope::node, {{"State", "CLOUD", cloud.place}});
  if (cloud.dynamic_count > 0) {
    draft.nodes.push_back(part_line(head, settings, nodes, cloud.static_count, cloud.dynamic_count));
  }
}

}  // namespace

void emit_nodes(const Emitting& from, Draft& draft) {
  for (const NodeType& type : from.spec.node_types)
    from.mistakes.pass(machine_hardware(type.hardware.machine_type));
  for (const NodeSetSpec& set : from.spec.node_sets) emit_node_set(from, set, draft);
}

}  // namespace confc::spec
