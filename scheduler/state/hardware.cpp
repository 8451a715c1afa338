#include "scheduler/state/hardware.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/model/gres.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

// Slurm keeps these counts in 16 bits, so no controller runs with more.
constexpr std::uint32_t most_cores = 65'535;

std::vector<std::uint32_t> cores_of_cpu_list(std::string_view list, const NodeShape& shape) {
  std::set<std::uint32_t> cores;
  for (const std::string_view range : split(list)) {
    const std::vector<std::string_view> ends = split(range, "-");
    if (ends.empty()) continue;
    const Count last =
        std::min(bounded(parse_decimal(ends.back()).value_or(0)), shape.cores() * shape.cpus_per_core - 1);
    for (Count cpu = bounded(parse_decimal(ends.front()).value_or(unlimited)); cpu <= last; ++cpu) {
      cores.insert(static_cast<std::uint32_t>(cpu / shape.cpus_per_core));
    }
  }
  return {cores.begin(), cores.end()};
}

std::vector<std::uint32_t> reserved_cores_of(const NodeGroup& group, const NodeShape& shape,
                                             bool from_first) {
  if (const std::string_view list = group.settings.text("CpuSpecList"); !list.empty()) {
    return cores_of_cpu_list(list, shape);
  }
  const std::uint64_t count = group.settings.number("CoreSpecCount").value_or(0);
  std::vector<std::uint32_t> cores;
  for (std::uint32_t turn = 0; count < shape.cores() && turn < count; ++turn)
    cores.push_back(shape.core_to_reserve(turn, from_first));
  return cores;
}

// The first socket that the device's Cores= touches, or any_socket if it touches all or none.
int socket_of(const GresDevice& device, const NodeShape& shape) {
  std::set<std::uint32_t> sockets;
  for (const std::uint32_t core : device.cores) {
    if (core < shape.cores()) sockets.insert(core / shape.cores_per_socket);
  }
  return sockets.empty() || sockets.size() == shape.sockets ? any_socket : static_cast<int>(*sockets.begin());
}

bool is_sliced_one_at_a_time(const ClusterGres& gres, const GresResource& resource,
                             const GresDevice& device) {
  const auto has_flag = [&](std::string_view flag) {
    return device.line && gres.lines[*device.line].has_flag(flag);
  };
  return has_flag("one_sharing") || (resource.name == "mps" && !has_flag("all_sharing"));
}

std::string type_in_slurm_conf(const NodeGres& kind, const GresResource& resource, const GresDevice& device) {
  const bool is_untyped = std::ranges::all_of(
      kind.declared, [&](const GresItem& item) { return item.name != resource.name || item.type.empty(); });
  return is_untyped && is_shared_gres(resource.name) ? "" : device.type;
}

std::uint32_t pool_for(const std::string& name, const std::string& type, NodeHardware& hardware) {
  if (!hardware.find_pool(name, type)) hardware.pools.push_back({name, type});
  return *hardware.find_pool(name, type);
}

void add_devices(const ClusterGres& gres, const NodeGres& kind, const GresResource& resource,
                 NodeShape& shape, NodeHardware& hardware) {
  const std::optional<std::uint32_t> name = hardware.find_gres(resource.name);
  if (!name) return;
  const bool is_tracked = std::ranges::any_of(resource.devices, [](const GresDevice& device) {
    return !device.cores.empty() || !device.type.empty();
  });
  const bool is_explicit = hardware.explicit_gres.test(*name) &&
                           std::ranges::any_of(resource.devices, [&](const GresDevice& device) {
                             return device.line && gres.lines[*device.line].has_flag("explicit");
                           });
  for (const GresDevice& device : resource.devices) {
    shape.devices.push_back(
        {.name = *name,
         .pool = pool_for(resource.name, device.type, hardware),
         .count = bounded(device.count),
         .index = device.index,
         .socket = socket_of(device, shape),
         .consumed = !resource.no_consume,
         .slice = is_shared_gres(resource.name),
         .gpu = resource.name == "gpu",
         .links = is_tracked ? device.links : std::vector<int>(),
         .one_at_a_time = is_sliced_one_at_a_time(gres, resource, device),
         .is_explicit = is_explicit,
         .is_tracked = is_tracked,
         .listed_pool = pool_for(resource.name, type_in_slurm_conf(kind, resource, device), hardware)});
  }
}

NodeShape shape_of_kind(const Cluster& cluster, const NodeGres& kind, NodeHardware& hardware) {
  const NodeGroup& group = cluster.groups[kind.group];
  NodeShape shape;
  shape.sockets = std::clamp(group.sockets, 1U, most_cores);
  constexpr std::uint32_t most_boards = 8;  // Slurm takes a node with more for one board.
  if (group.boards > 1 && group.boards <= most_boards && shape.sockets % group.boards == 0)
    shape.boards = group.boards;
  shape.cores_per_socket = std::clamp(group.cores_per_socket, 1U, most_cores / shape.sockets);
  shape.threads = std::clamp(group.threads_per_core, 1U, most_cores / shape.cores());
  shape.cpus_per_core = group.cpus > shape.cores() ? shape.threads : 1;
  shape.cpus = std::clamp<Count>(group.cpus, 1, shape.cores() * shape.cpus_per_core);
  shape.real_memory = bounded(group.real_memory);
  const Count reserved = bounded(group.settings.number("MemSpecLimit").value_or(0));
  shape.memory = shape.real_memory - (reserved < shape.real_memory ? reserved : 0);
  shape.tmp_disk = bounded(group.settings.number("TmpDisk").value_or(0));
  shape.weight = static_cast<Count>(std::min<std::uint64_t>(group.weight, UINT32_MAX));
  const Config& config = *cluster.config;
  if (cluster.plugins.select != SelectPlugin::linear) {  // That plugin gives jobs the reserved cores too.
    shape.reserved_cores =
        reserved_cores_of(group, shape, config.option("SchedulerParameters", "spec_cores_first").has_value());
  }
  for (const GresResource& resource : kind.resources)
    add_devices(cluster.gres(), kind, resource, shape, hardware);
  for (const GresItem& item : kind.declared) {
    const std::optional<std::uint32_t> pool = hardware.find_pool(item.name, item.type);
    if (pool && std::ranges::count(shape.declared_pools, *pool) == 0) shape.declared_pools.push_back(*pool);
  }
  return shape;
}

void find_models(NodeHardware& hardware) {
  std::map<NodeShape, std::uint32_t> known;
  std::vector<std::uint32_t> model_of_shape;
  for (NodeShape shape : hardware.shapes) {
    shape.real_memory -= std::exchange(shape.memory, 0);  // what is reserved belongs to the model
    shape.tmp_disk = 0;
    const auto [entry, is_new] = known.try_emplace(std::move(shape), known.size());
    if (is_new) hardware.models.push_back({static_cast<std::uint32_t>(model_of_shape.size())});
    model_of_shape.push_back(entry->second);
  }
  for (Segment& segment : hardware.segments) {
    segment.model = model_of_shape[segment.shape];
    const NodeShape& shape = hardware.shapes[segment.shape];
    for (NodeId node = segment.first; node < segment.end; ++node) {
      hardware.models[segment.model].nodes.append(node);
      hardware.real_memory.append(shape.real_memory);
      hardware.memory.append(shape.memory);
      hardware.tmp_disk.append(shape.tmp_disk);
    }
  }
  for (auto segment = hardware.segments.rbegin(); segment != hardware.segments.rend(); ++segment) {
    const bool goes_on = segment != hardware.segments.rbegin() && segment[-1].model == segment->model;
    segment->model_end = goes_on ? segment[-1].model_end : segment->end;
  }
}

}  // namespace

Bits NodeShape::usable_cores() const {
  Bits usable(cores(), true);
  for (const std::uint32_t core : reserved_cores) usable.reset(core);
  return usable;
}

std::uint32_t NodeShape::core_to_reserve(std::uint32_t turn, bool from_first) const {
  const std::uint32_t core = turn % sockets * cores_per_socket + turn / sockets;
  return from_first ? core : cores() - 1 - core;
}

std::vector<Count> NodeShape::count_by_socket(const Bits& cores) const {
  std::vector<Count> counts(sockets);
  for (std::uint32_t socket = 0; socket < sockets; ++socket) {
    counts[socket] = cores.count(socket * cores_per_socket, (socket + 1) * cores_per_socket);
  }
  return counts;
}

void NodeShape::keep_by_socket(Bits& cores, const std::vector<Count>& counts) const {
  for (std::uint32_t socket = 0; socket < sockets; ++socket) {
    cores.keep_first(static_cast<std::uint32_t>(counts[socket]), socket * cores_per_socket,
                     (socket + 1) * cores_per_socket);
  }
}

std::optional<std::uint32_t> NodeHardware::find_gres(std::string_view name) const {
  const auto found = std::ranges::find(gres_names, name);
  if (found == gres_names.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - gres_names.begin());
}

std::optional<std::uint32_t> NodeHardware::find_pool(std::string_view name, std::string_view type) const {
  const auto found = std::ranges::find_if(
      pools, [&](const GresName& pool) { return pool.name == name && pool.type == type; });
  if (found == pools.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - pools.begin());
}

NodeHardware survey_hardware(const Cluster& cluster) {
  const ClusterGres& gres = cluster.gres();
  NodeHardware hardware;
  hardware.gres_names = gres.types;
  hardware.explicit_gres = Bits(static_cast<std::uint32_t>(gres.types.size()));
  for (const GresLine& line : gres.lines) {
    const auto name = line.has_flag("explicit") ? hardware.find_gres(line.name) : std::nullopt;
    if (name && cluster.release() >= Release::v23_02) hardware.explicit_gres.set(*name);
  }

  std::map<NodeShape, std::uint32_t> known;
  std::vector<std::uint32_t> shape_by_kind;
  for (const NodeGres& kind : gres.kinds) {
    const auto [entry, is_new] = known.emplace(shape_of_kind(cluster, kind, hardware), known.size());
    if (is_new) hardware.shapes.push_back(entry->first);
    shape_by_kind.push_back(entry->second);
  }
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
    const std::uint32_t shape = shape_by_kind[gres.kind_of[node]];
    if (node == 0 || hardware.segments.back().shape != shape)
      hardware.segments.push_back({node, node, shape});
    ++hardware.segments.back().end;
    hardware.segment_of.push_back(static_cast<std::uint32_t>(hardware.segments.size() - 1));
  }
  find_models(hardware);
  return hardware;
}

}  // namespace confc::scheduling
