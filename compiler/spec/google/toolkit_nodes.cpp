#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/emit/gpus.h"
#include "compiler/spec/google/shapes.h"
#include "compiler/spec/google/toolkit.h"

namespace confc::spec::google {
namespace {

constexpr std::string_view usual_machine = "c2-standard-60";

// Its first 14 lower-case letters and digits: compute_nodeset becomes computenodeset.
Word node_set_name(ModuleSettings& from) {
  Word name = from.or_id("name");
  std::erase_if(name.text, [](char c) { return !is_digit(c) && (c < 'a' || c > 'z'); });
  name.text = name.text.substr(0, 14);
  if (name.text.empty())
    from.mistakes.add(name.place, "a node set's name needs a lower-case letter or a digit");
  return name;
}

void read_machine(ModuleSettings& from, std::uint64_t threads, std::uint64_t cores, DeployedNodeSet& set) {
  const BlueprintValue type = from["machine_type"];
  set.machine_type = {from.read.text(type, std::string(usual_machine)), type.place};
  if (const auto shape = toolkit_shape(set.machine_type, threads, cores); from.mistakes.pass(shape))
    set.shape = *shape;
  if (set.shape.gpus != 0) return;
  const std::vector<BlueprintValue> cards = from.read.list(from["guest_accelerator"]);
  if (cards.empty()) return;
  const BlueprintValue card = from.read.map(cards.front());
  set.shape.gpu_type = from.read.name(card.at("type")).text;
  if (icontains(set.shape.gpu_type, "nvidia")) set.shape.gpus = from.read.count(card.at("count"), 0);
  if (set.shape.gpus > max_gpus)
    from.mistakes.add(card.place, fmt::format("a node holds at most {} GPUs", max_gpus));
}

DeployedNodeSet read_machines(ModuleSettings& from) {
  from.check_spelling({"accelerator_topology", "advanced_machine_features", "guest_accelerator",
                       "machine_type", "node_conf", "node_count_dynamic_max", "node_count_static",
                       "reservation_name"});
  DeployedNodeSet set{.name = node_set_name(from),
                      .settings = from.read.pairs(from["node_conf"], Scope::node),
                      .static_count = from.read.count(from["node_count_static"], 0),
                      .dynamic_count = from.read.count(from["node_count_dynamic_max"], 10)};
  // One thread a core is the default of the whole map, so any map without threads_per_core has them all.
  const BlueprintValue features = from.read.map(from["advanced_machine_features"]);
  const bool has_all_threads =
      features.kind == BlueprintValue::Kind::map || from.read.flag(from["enable_smt"], false);
  read_machine(from, from.read.count(features.at("threads_per_core"), has_all_threads ? 0 : 1),
               from.read.count(features.at("visible_core_count"), 0), set);

  const BlueprintValue flex = from.read.map(from["dws_flex"]);
  set.flex_start = from.read.flag(flex.at("enabled"), flex.kind == BlueprintValue::Kind::map);
  set.in_nvlink_blocks = from.read.text(from["accelerator_topology"]) == "1x72" &&
                         !from.read.text(from["reservation_name"]).empty();
  return set;
}

// A host has four chips. The number in v4-32 counts cores, of which a chip has two; 2x2x4 counts chips.
DeployedNodeSet read_tpus(ModuleSettings& from) {
  DeployedNodeSet set{.kind = DeployedNodeSet::Kind::tpu,
                      .name = node_set_name(from),
                      .static_count = from.read.count(from["node_count_static"], 0),
                      .dynamic_count = from.read.count(from["node_count_dynamic_max"], 0)};
  const BlueprintValue config = from.read.map(from["accelerator_config"]);
  const BlueprintValue type = from["node_type"];
  Word version{to_lower(from.read.text(config.at("version"))), config.place};
  std::uint64_t chips = 1;
  if (version.text.empty()) {
    set.machine_type = {from.read.text(type), type.place};
    const std::string& name = set.machine_type.text;
    version = {name.substr(0, name.find('-')), type.place};
    chips = parse_decimal(std::string_view(name).substr(name.find('-') + 1)).value_or(0) / 2;
  } else {
    const std::string topology = from.read.text(config.at("topology"));
    for (const std::string_view side : split(topology, "x"))
      chips = std::min<std::uint64_t>(
          chips * std::min<std::uint64_t>(parse_decimal(side).value_or(0), max_hosts), max_hosts);
  }
  set.nodes_per_tpu = std::max<std::uint64_t>(chips / 4, 1);
  if (type.is_unknown()) return set;
  if (const auto shape = tpu_shape(version); from.mistakes.pass(shape)) set.shape = *shape;
  return set;
}

DeployedNodeSet read_registered(ModuleSettings& from) {
  DeployedNodeSet set{.kind = DeployedNodeSet::Kind::registered, .name = node_set_name(from)};
  set.feature = from.read.pair("Feature", from["feature"], set.name.text).value;
  return set;
}

// Pods that run slurmd, one on each node of a pool.
DeployedNodeSet read_kubernetes(ModuleSettings& from) {
  const BlueprintValue name = from["nodeset_name"];
  DeployedNodeSet set{.kind = DeployedNodeSet::Kind::kubernetes,
                      .name = name.kind == BlueprintValue::Kind::null ? Word{"gkenodeset", name.place}
                                                                      : from.read.name(name)};
  const auto used = from.blueprint.inputs(from.module, "instance_templates");
  const auto found = std::ranges::find(used, "gke-node-pool", &BlueprintModule::kind);
  if (found == used.end()) {
    from.mistakes.add(from.place(), "this node set uses no gke-node-pool", "Name one under `use`.");
    return set;
  }
  ModuleSettings pool{from.blueprint, **found, from.mistakes};
  BlueprintValue count = from["node_count_static"];
  for (const char* setting : {"static_node_count", "initial_node_count"}) {
    if (count.kind == BlueprintValue::Kind::null || !count.module.empty()) count = pool[setting];
  }
  set.static_count = from.read.count(count, 0);
  read_machine(pool, std::max<std::uint64_t>(pool.read.count(pool["threads_per_core"], 0), 1), 0, set);
  return set;
}

}  // namespace

bool is_node_set_module(const BlueprintModule& module) {
  return module.kind.starts_with("schedmd-slurm-gcp-v6-nodeset") || module.kind == "gke-nodeset";
}

DeployedNodeSet read_node_set(ModuleSettings from) {
  const std::string& kind = from.module.kind;
  if (kind.ends_with("-dynamic")) return read_registered(from);
  const std::size_t before = from.mistakes.size();
  DeployedNodeSet set = kind.ends_with("-tpu")  ? read_tpus(from)
                        : kind == "gke-nodeset" ? read_kubernetes(from)
                                                : read_machines(from);
  if (from.mistakes.size() == before && set.static_count + set.dynamic_count == 0) {
    from.mistakes.add(from.place(), fmt::format("the node set {} has no nodes", set.name.text),
                      "Give it a static or a dynamic count above 0.");
  }
  return set;
}

}  // namespace confc::spec::google
