#include <algorithm>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/series.h"
#include "compiler/model/host_names.h"
#include "compiler/model/resolve/steps.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

// A count of boards, sockets, cores, threads or CPUs. Slurm raises 0 to 1.
std::optional<std::uint32_t> hardware_count(const EffectiveSettings& settings, std::string_view name) {
  const auto count = settings.number(name);
  if (!count) return std::nullopt;
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(*count, 1, 0xFFFF));
}

void derive_hardware(NodeGroup& group) {
  const EffectiveSettings& settings = group.settings;
  const auto cpus = hardware_count(settings, "CPUs");
  group.boards = hardware_count(settings, "Boards").value_or(1);
  group.cores_per_socket = hardware_count(settings, "CoresPerSocket").value_or(1);
  group.threads_per_core = hardware_count(settings, "ThreadsPerCore").value_or(1);
  const std::uint32_t per_socket = group.cores_per_socket * group.threads_per_core;
  const std::uint32_t implied = cpus && *cpus % per_socket == 0 ? *cpus / per_socket : group.boards;
  const auto per_board = hardware_count(settings, "SocketsPerBoard");
  group.sockets =
      per_board ? *per_board * group.boards : hardware_count(settings, "Sockets").value_or(implied);
  if (group.sockets < group.boards) group.boards = 1;
  // CPUs may count sockets, cores or threads. Any other number is replaced by the threads.
  const bool counts_larger_units = cpus == group.sockets || cpus == group.sockets * group.cores_per_socket;
  const std::uint64_t threads = std::uint64_t{group.sockets} * per_socket;
  group.cpus =
      counts_larger_units ? *cpus : static_cast<std::uint32_t>(std::min<std::uint64_t>(threads, 0xFFFF));
  group.real_memory = settings.number("RealMemory").value_or(1);
  group.weight = std::min<std::uint64_t>(settings.number("Weight").value_or(1), 0xFFFFFFFE);
  for (const std::string_view feature : split(settings.text("Features")))
    group.features.emplace_back(feature);
}

void add_nodes(Cluster& cluster, std::uint32_t index) {
  NodeGroup& group = cluster.groups[index];
  const std::vector<std::string> names = host_names(group.record->head.value, cluster.release());
  const auto hostnames = host_names(group.settings.text("NodeHostname"), cluster.release());
  const auto addresses = host_names(group.settings.text("NodeAddr"), cluster.release());
  const NodeState state =
      parse_node_state(group.settings.text("State"), cluster.release()).value_or(NodeState::unknown);
  const auto pick = [](const std::vector<std::string>& list, std::size_t i, const std::string& fallback) {
    return list.empty() ? fallback : list[std::min(i, list.size() - 1)];
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!cluster.node_ids.emplace(names[i], static_cast<NodeId>(cluster.nodes.size())).second) {
      group.duplicates.push_back(names[i]);
      continue;
    }
    const std::string hostname = pick(hostnames, i, names[i]);
    cluster.nodes.push_back({names[i], hostname, pick(addresses, i, hostname), state, index});
  }
}

void number_nodes(Cluster& cluster) {
  if (!std::ranges::is_sorted(cluster.nodes, host_less, &Node::name)) {
    std::ranges::sort(cluster.nodes, host_less, &Node::name);
    for (NodeId id = 0; id < cluster.nodes.size(); ++id) cluster.node_ids[cluster.nodes[id].name] = id;
  }
  for (NodeId id = 0; id < cluster.nodes.size(); ++id) {
    cluster.groups[cluster.nodes[id].group].nodes.push_back(id);
  }
  cluster.series_ends = series_ends(
      cluster.nodes.size(), [&](std::size_t id) -> std::string_view { return cluster.nodes[id].name; });
}

void apply_down_nodes(Cluster& cluster) {
  for (const Record& record : cluster.config->slurm.records) {
    if (record.scope != Scope::down_nodes) continue;
    const Setting* written = record.settings.find("State");
    const auto state =
        written != nullptr ? parse_node_state(written->value, cluster.release()) : NodeState::down;
    if (!state || state == NodeState::unknown) continue;
    for (const std::string& name : host_names(record.head.value, cluster.release())) {
      if (const auto id = cluster.find_node(name)) cluster.nodes[*id].state = *state;
    }
  }
}

}  // namespace

void resolve_nodes(Cluster& cluster) {
  if (record_past_host_limit(cluster.config->slurm) != nullptr) return;
  std::vector<EffectiveRecord> lines = effective_records(cluster.config->slurm, Scope::node);
  cluster.groups.reserve(lines.size());
  cluster.nodes.reserve(lines.size());
  cluster.node_ids.reserve(lines.size());
  for (EffectiveRecord& line : lines) {
    cluster.groups.push_back({.record = line.record, .settings = std::move(line.settings)});
    derive_hardware(cluster.groups.back());
    add_nodes(cluster, static_cast<std::uint32_t>(cluster.groups.size() - 1));
  }
  number_nodes(cluster);
  apply_down_nodes(cluster);
}

}  // namespace confc
