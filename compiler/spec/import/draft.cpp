#include "compiler/spec/import/draft.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "compiler/model/topology.h"
#include "compiler/schema/value.h"
#include "compiler/spec/natural.h"

// A short form such as `sharing: cores` implies settings, here SelectType. It is used only when the original
// writes those out: one that relied on a default would mean something else on another release.
namespace confc::spec {
namespace {

void append_pairs(Pairs& to, const Pairs& more) { to.insert(to.end(), more.begin(), more.end()); }

Verbatim verbatim_of(const Config& config, const Section& section) {
  Verbatim verbatim{.settings = pairs_of(section.settings, config.release)};
  append_pairs(verbatim.settings, unknown_pairs(section, nullptr));
  for (const Record& record : section.records) {
    if (record.scope != Scope::node && record.scope != Scope::partition) {
      verbatim.lines.push_back(line_of(config, record));
    }
  }
  return verbatim;
}

void draft_controllers(const Cluster& cluster, Spec& spec) {
  if (take_pairs(spec.slurm.settings, {"SlurmctldHost"}).empty()) {
    take_pairs(spec.slurm.settings, {"ControlMachine", "ControlAddr", "BackupController", "BackupAddr"});
  }
  for (const Controller& controller : cluster.controllers) {
    const bool has_address = controller.address != controller.name;
    spec.controllers.push_back({controller.name + (has_address ? "(" + controller.address + ")" : "")});
  }
}

// Moves keys such as ResumeProgram from `settings` to the section that has fields for them. Nothing moves
// unless the first `required` keys can.
Pairs take_natural(Pairs& settings, Level level, std::vector<std::string_view> keys, int required) {
  const auto unfit = [&](std::string_view key) {
    const SpecPair pair{std::string(key), value_in(settings, key)};
    return pair.value.empty() || !natural_field(level, pair);
  };
  if (std::any_of(keys.begin(), keys.begin() + required, unfit)) return {};
  std::erase_if(keys, unfit);
  return take_pairs(settings, keys);
}

void draft_scripts(Spec& spec) {
  for (const std::string_view key : {"Prolog", "Epilog"}) {
    // A relative path would name a file beside the spec.
    const auto relative = [&](const SpecPair& pair) {
      return pair.key == key && !pair.value.starts_with('/');
    };
    if (std::ranges::none_of(spec.slurm.settings, relative)) {
      append_pairs(spec.scripts, take_pairs(spec.slurm.settings, {key}));
    }
  }
}

void draft_constrain(Spec& spec) {
  static constexpr std::array<std::pair<const char*, const char*>, 4> resources{
      {{"ConstrainCores", "cores"},
       {"ConstrainRAMSpace", "memory"},
       {"ConstrainSwapSpace", "swap"},
       {"ConstrainDevices", "devices"}}};
  Pairs& settings = spec.slurm.settings;
  if (value_in(settings, "ProctrackType").empty() || value_in(settings, "TaskPlugin").empty()) return;
  for (const auto& [key, word] : resources) {
    if (!parse_boolean(value_in(spec.cgroups->settings, key)).value_or(false)) continue;
    take_pairs(spec.cgroups->settings, {key});
    spec.cgroups->constrain.push_back({word});
  }
  if (spec.cgroups->constrain.empty()) return;
  std::erase_if(settings, [](const SpecPair& pair) {
    return (pair.key == "ProctrackType" && pair.value == "proctrack/cgroup") ||
           (pair.key == "TaskPlugin" && pair.value == "task/cgroup,task/affinity");
  });
}

void draft_network(const Cluster& cluster, Spec& spec) {
  const Topology& network = cluster.topology().all.front();
  TopologySpec& topology = *spec.topology;
  const bool is_tree = network.kind == Topology::Kind::tree;
  if (cluster.topology().from_yaml || (!is_tree && network.kind != Topology::Kind::block)) return;
  if (network.units.empty() || network.units.size() != topology.lines.size()) return;
  const SetNames sets(cluster, spec);
  for (std::size_t i = 0; i < network.units.size(); ++i) {
    const TopologyUnit& unit = network.units[i];
    Group group{.name = {unit.name}, .settings = {topology.lines[i].begin() + 1, topology.lines[i].end()}};
    if (!unit.node_list.empty() && unit.child_list.empty() && unit.undefined_nodes.empty()) {
      take_pairs(group.settings, {"Nodes"});
      group.nodes = sets.words_for(unit.nodes);
    }
    (is_tree ? topology.switches : topology.blocks).push_back(std::move(group));
  }
  topology.lines.clear();
  take_pairs(spec.slurm.settings, {"TopologyPlugin"});
}

void draft_topology(const Cluster& cluster, const Idioms& idioms, Spec& spec) {
  const Config& config = *cluster.config;
  if (!config.topology.root && !config.topology_yaml) return;
  spec.topology = TopologySpec{verbatim_of(config, config.topology)};
  if (config.topology_yaml) spec.topology->yaml = Word{config.files[*config.topology_yaml].source.bytes()};
  if (idioms.contains(Idiom::network)) draft_network(cluster, spec);
}

// A setting that the spec's fields imply is written out all the same where a comment speaks of it.
void restate_commented(const Pairs& stated, const SiteComments& comments, Pairs& settings) {
  static constexpr auto implied = std::to_array<std::string_view>(
      {"GresTypes", "ProctrackType", "SelectType", "SelectTypeParameters", "TaskPlugin", "TopologyPlugin"});
  std::set<std::string_view> kept;
  for (const SpecPair& pair : settings) kept.insert(pair.key);
  for (const CommentedLine& line : comments.lines) {
    if (!line.remark.empty() && std::ranges::count(implied, line.key) != 0) kept.insert(line.key);
  }
  Pairs all = stated;
  std::erase_if(all, [&](const SpecPair& pair) { return !kept.contains(pair.key); });
  settings = std::move(all);
}

}  // namespace

Spec draft_spec(const Cluster& cluster, const SiteComments& comments, const Idioms& idioms) {
  const Config& config = *cluster.config;
  Spec spec{.slurm = verbatim_of(config, config.slurm)};
  Pairs& settings = spec.slurm.settings;
  spec.name.text = value_in(settings, "ClusterName");
  if (!spec.name.text.empty()) take_pairs(settings, {"ClusterName"});
  if (config.gres.root) spec.gres = verbatim_of(config, config.gres);
  if (config.cgroup.root) spec.cgroups = Cgroups{.settings = verbatim_of(config, config.cgroup).settings};
  const Pairs stated = settings;
  draft_nodes(cluster, comments, idioms, spec);
  draft_partitions(cluster, idioms, spec);
  if (idioms.contains(Idiom::partition_types)) draft_partition_types(spec);
  if (idioms.contains(Idiom::joined_gres) && spec.gres) join_gres_lines(*spec.gres);
  draft_topology(cluster, idioms, spec);

  if (idioms.contains(Idiom::controllers)) draft_controllers(cluster, spec);
  if (idioms.contains(Idiom::constrain) && spec.cgroups) draft_constrain(spec);
  if (idioms.contains(Idiom::scripts)) draft_scripts(spec);
  if (idioms.contains(Idiom::health_check)) {
    spec.health_check =
        take_natural(settings, Level::health_check,
                     {"HealthCheckProgram", "HealthCheckInterval", "HealthCheckNodeState"}, 2);
  }
  if (idioms.contains(Idiom::power_saving)) {
    Pairs power = take_natural(settings, Level::power_saving,
                               {"ResumeProgram", "SuspendProgram", "SuspendTime", "ResumeFailProgram",
                                "ResumeTimeout", "SuspendTimeout"},
                               3);
    if (!power.empty()) spec.power_saving = PowerSaving{.settings = std::move(power)};
  }
  restate_commented(stated, comments, settings);
  return spec;
}

}  // namespace confc::spec
