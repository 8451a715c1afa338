#include "compiler/spec/google/generate.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/emit/pairs.h"

namespace confc::spec::google {
namespace {

using SetKind = DeployedNodeSet::Kind;

// Drops the keys without a value, and gives a place to those without one.
Pairs finished(Pairs pairs, Place place) {
  std::erase_if(pairs, [](const SpecPair& pair) { return pair.value.empty(); });
  for (SpecPair& pair : pairs) {
    if (pair.place.line == 0) pair.place = place;
  }
  return pairs;
}

Pairs exempt_from_suspension(const Deployment& deployment) {
  std::vector<std::string> nodes;
  std::vector<std::string> partitions;
  for (const auto& [name, set] : deployment.node_sets) {
    if (set.static_count != 0) nodes.push_back(deployment.host_list(set, 0, set.static_count));
  }
  for (const auto& [name, partition] : deployment.partitions) {
    if (deployment.has_nodes_of(SetKind::registered, partition)) partitions.push_back(name);
  }
  return {{"SuspendExcNodes", join(nodes)}, {"SuspendExcParts", join(partitions)}};
}

Pairs cloud_settings(const Deployment& deployment) {
  const bool has_tpus = deployment.has_nodes_of(SetKind::tpu);
  Pairs settings{{"JobSubmitPlugins", has_tpus ? "lua" : ""},
                 {"ResumeFailProgram", "/slurm/scripts/suspend_wrapper.sh"},
                 {"ResumeProgram", "/slurm/scripts/resume_wrapper.sh"},
                 {"ResumeRate", "0"},
                 {"ResumeTimeout", "300"},
                 {"SchedulerParameters", "bf_continue,salloc_wait_nodes,ignore_prefer_validation"},
                 {"SlurmdTimeout", "300"},
                 {"SuspendProgram", "/slurm/scripts/suspend_wrapper.sh"},
                 {"SuspendRate", "0"},
                 {"SuspendTimeout", "300"},
                 {"TopologyParam", "SwitchAsNodeRank"},
                 {"TopologyPlugin", "topology/tree"},
                 {"TreeWidth", "128"},
                 {"UnkillableStepTimeout", "300"}};
  if (deployment.with_lists) {
    const bool has_gpus = std::ranges::any_of(deployment.node_sets,
                                              [](const auto& entry) { return entry.second.shape.gpus != 0; });
    const bool has_dns = !has_tpus && !deployment.has_nodes_of(SetKind::kubernetes);
    lay_over(settings, Scope::slurm,
             {{"GresTypes", has_gpus ? "gpu" : ""},
              {"LaunchParameters", "enable_nss_slurm,use_interactive_step"},
              {"SlurmctldParameters",
               fmt::format("{}enable_configless,idle_on_node_suspend", has_dns ? "cloud_dns," : "")}});
  }
  lay_over(settings, Scope::slurm, deployment.settings);
  lay_over(settings, Scope::slurm, exempt_from_suspension(deployment));
  if (!deployment.has_machines()) erase_pair(settings, Scope::slurm, "TopologyPlugin");
  return finished(std::move(settings), deployment.place);
}

Pairs node_line(const Deployment& deployment, const DeployedNodeSet& set) {
  const MachineShape& shape = set.shape;
  Pairs line{{"State", "CLOUD", set.name.place},
             {"Boards", "1"},
             {set.kind == SetKind::tpu ? "Sockets" : "SocketsPerBoard", std::to_string(shape.sockets)},
             {"CoresPerSocket", std::to_string(shape.cpus / shape.threads_per_core / shape.sockets)},
             {"ThreadsPerCore", std::to_string(shape.threads_per_core)},
             {"CPUs", std::to_string(shape.cpus)},
             {"RealMemory", std::to_string(shape.memory)},
             {"Gres", shape.gpus == 0 ? "" : fmt::format("gpu:{}", shape.gpus)}};
  lay_over(line, Scope::node, set.settings);
  line.insert(line.begin(), {"NodeName", deployment.host_list(set), set.name.place});
  return finished(std::move(line),
                  set.machine_type.place.line == 0 ? set.name.place : set.machine_type.place);
}

Pairs gpu_line(const Deployment& deployment, const DeployedNodeSet& set, Release release) {
  const std::uint64_t count = set.shape.gpus;
  return finished({{"NodeName", deployment.host_list(set)},
                   {"Name", "gpu"},
                   {"Type", release >= Release::v25_05 ? set.shape.gpu_type : ""},
                   {"File", count == 1 ? "/dev/nvidia0" : fmt::format("/dev/nvidia[0-{}]", count - 1)}},
                  set.machine_type.place);
}

// The memory of the poorest machine, shared among its CPUs. Of node_conf, only MemSpecLimit counts.
std::uint64_t memory_per_cpu(const Deployment& deployment, const DeployedPartition& partition) {
  constexpr std::uint64_t at_least = 100;
  std::optional<std::uint64_t> least;
  for (const std::string& name : partition.node_sets) {
    const DeployedNodeSet& set = deployment.node_sets.at(name);
    if (!set.has_machines()) continue;
    const SpecPair* limit = find_pair(set.settings, Scope::node, "MemSpecLimit");
    const std::uint64_t kept = limit == nullptr ? 0 : parse_decimal(limit->value).value_or(0);
    const std::uint64_t share = (set.shape.memory - std::min(kept, set.shape.memory)) / set.shape.cpus;
    least = std::min(least.value_or(share), share);
  }
  return std::max(least.value_or(0), at_least);
}

Pairs partition_line(const Deployment& deployment, const DeployedPartition& partition, bool names_topology) {
  const bool has_tpus = deployment.has_nodes_of(SetKind::tpu, partition);
  const bool powers_down = partition.exclusive && !deployment.has_nodes_of(SetKind::registered, partition);
  Pairs line{{"Nodes", join(partition.node_sets)},
             {"State", "UP"},
             {"DefMemPerCPU", std::to_string(memory_per_cpu(deployment, partition))},
             {"OverSubscribe", partition.exclusive || has_tpus ? "EXCLUSIVE" : ""},
             {"PowerDownOnIdle", powers_down ? "YES" : ""},
             {"ResumeTimeout", has_tpus ? "600" : "300"},
             {"SuspendTime", "300"},
             {"SuspendTimeout", has_tpus ? "240" : "120"}};
  lay_over(line, Scope::partition, partition.settings);
  // These two outrank partition_conf. Flex-start capacity is queued for, as long as Slurm can wait.
  if (std::ranges::any_of(partition.node_sets,
                          [&](const auto& set) { return deployment.node_sets.at(set).flex_start; }))
    lay_over(line, Scope::partition, {{"ResumeTimeout", "65535"}});
  if (names_topology)
    lay_over(line, Scope::partition,
             {{"Topology", deployment.uses_blocks(partition) ? "topology/block" : "topology/tree"}});
  line.insert(line.begin(), {"PartitionName", partition.name.text});
  return finished(std::move(line), partition.name.place);
}

}  // namespace

Draft generate(const Deployment& deployment, Release release) {
  Draft draft;
  if (!deployment.slurm_template) draft.settings = finished(base_settings(deployment), deployment.place);
  lay_over(draft.settings, Scope::slurm, cloud_settings(deployment));
  for (const auto& [name, set] : deployment.node_sets) {
    const Place place = set.name.place;
    if (set.kind == SetKind::registered) {
      draft.other_lines.push_back({{"NodeSet", name, place}, {"Feature", set.feature, place}});
      continue;
    }
    draft.nodes.push_back(node_line(deployment, set));
    draft.other_lines.push_back({{"NodeSet", name, place}, {"Nodes", deployment.host_list(set), place}});
    if (set.shape.gpus == 0) continue;
    if (!draft.gres) draft.gres.emplace();
    draft.gres->lines.push_back(gpu_line(deployment, set, release));
  }
  const bool names_topologies = release >= Release::v25_05 && deployment.has_machines();
  for (const auto& entry : deployment.partitions)
    draft.partitions.push_back(partition_line(deployment, entry.second, names_topologies));
  if (deployment.has_machines()) generate_topology(deployment, release, draft);
  draft.cgroup.emplace();
  if (!deployment.cgroup_template) {
    draft.cgroup->settings = finished({{"ConstrainCores", "yes"},
                                       {"ConstrainDevices", "yes"},
                                       {"ConstrainRAMSpace", "yes"},
                                       {"ConstrainSwapSpace", "no"}},
                                      deployment.place);
  }
  return draft;
}

}  // namespace confc::spec::google
