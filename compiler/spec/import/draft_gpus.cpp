#include "compiler/spec/import/draft_gpus.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/gres.h"
#include "compiler/source/text.h"
#include "compiler/spec/import/draft.h"

namespace confc::spec {
namespace {

struct GpuDevice {
  std::string type;
  std::string file;
  std::string cores;
  std::string flags;

  bool operator==(const GpuDevice&) const = default;
};

// Empty unless gres.conf names a file for each declared GPU, and says nothing that `gpus` cannot.
std::vector<GpuDevice> gpu_devices(const ClusterGres& gres, const NodeGres& kind) {
  std::vector<GpuDevice> devices;
  for (const std::uint32_t number : kind.lines) {
    const GresLine& line = gres.lines[number];
    if (line.name != "gpu") continue;
    const auto text = [&](std::string_view key) {
      return line.find(key) == nullptr ? "" : line.find(key)->value;
    };
    const bool plain = !text("File").empty() && line.count == line.files.size() &&
                       (text("Links") + text("CPUs") + text("AutoDetect")).empty();
    if (!plain) return {};
    for (const std::string& file : line.files)
      devices.push_back({line.type, file, text("Cores"), text("Flags")});
  }
  std::vector<std::string> declared;
  for (const GresItem& item : kind.declared) {
    if (item.name != "gpu") continue;
    if (item.no_consume || item.count > devices.size()) return {};
    declared.insert(declared.end(), item.count, item.type);
  }
  return std::ranges::is_permutation(declared, devices, {}, {}, &GpuDevice::type) ? devices
                                                                                  : std::vector<GpuDevice>();
}

// The shortest list over which the values can be dealt evenly: a, a, b, b gives a, b.
std::vector<std::string> evenly_dealt(const std::vector<std::string>& values) {
  for (std::size_t share = values.size(); share > 1; --share) {
    bool even = values.size() % share == 0;
    for (std::size_t i = 0; even && i < values.size(); ++i) even = values[i] == values[i - i % share];
    if (!even) continue;
    std::vector<std::string> items;
    for (std::size_t i = 0; i < values.size(); i += share) items.push_back(values[i]);
    return items;
  }
  return values;
}

std::vector<Gpus> gpus_of(const std::vector<GpuDevice>& devices) {
  const auto kind_of = [](const GpuDevice& device) {
    return std::tuple(device.type, device.flags, device.cores.empty());
  };
  std::vector<Gpus> all;
  for (std::size_t first = 0, end = 0; first < devices.size(); first = end) {
    std::vector<std::string> files;
    std::vector<std::string> cores;
    bool usual_files = true;
    for (; end < devices.size() && kind_of(devices[end]) == kind_of(devices[first]); ++end) {
      files.push_back(devices[end].file);
      cores.push_back(devices[end].cores);
      usual_files = usual_files && devices[end].file == "/dev/nvidia" + std::to_string(end);
    }
    Gpus gpus{
        .type = devices[first].type, .count = files.size(), .files = usual_files ? "" : fold_hosts(files)};
    if (!cores.front().empty()) gpus.cores = evenly_dealt(cores);
    if (!devices[first].flags.empty()) gpus.settings.push_back({"Flags", devices[first].flags});
    all.push_back(std::move(gpus));
  }
  return all;
}

// Removes from gres.conf's GPU lines the nodes whose GPUs the spec now gives under `gpus`, and drops a line
// that has no other node. A line without NodeName goes too; if another host needed it, compiling the draft
// shows that.
void drop_gpu_lines(const Cluster& cluster, const std::vector<std::vector<Gpus>>& by_group, Verbatim& gres) {
  for (Pairs& line : gres.lines) {
    const auto hosts = std::ranges::find(line, "NodeName", &SpecPair::key);
    if (value_in(line, "Name") != "gpu") continue;
    if (hosts == line.end()) {
      line.clear();
      continue;
    }
    auto names = expand_hosts(hosts->value).value_or(std::vector{hosts->value});
    const auto covered = std::erase_if(names, [&](const std::string& name) {
      const auto node = cluster.find_node(name);
      return node && !by_group[cluster.nodes[*node].group].empty();
    });
    if (covered != 0) hosts->value = fold_hosts(names);
    if (names.empty()) line.clear();
  }
  std::erase_if(gres.lines, [](const Pairs& line) { return line.empty(); });
}

}  // namespace

std::vector<std::vector<Gpus>> draft_gpus(const Cluster& cluster, Spec& spec) {
  std::vector<std::vector<Gpus>> by_group(cluster.groups.size());
  const ClusterGres& gres = cluster.gres();
  if (!spec.gres || std::ranges::count(gres.types, "gpu") == 0) return by_group;
  for (std::size_t group = 0; group < cluster.groups.size(); ++group) {
    std::set<std::uint32_t> kinds;
    for (const NodeId node : cluster.groups[group].nodes) kinds.insert(gres.kind_of[node]);
    if (kinds.empty()) continue;
    const std::vector<GpuDevice> devices = gpu_devices(gres, gres.kinds[*kinds.begin()]);
    const auto same = [&](std::uint32_t kind) { return gpu_devices(gres, gres.kinds[kind]) == devices; };
    if (std::ranges::all_of(kinds, same)) by_group[group] = gpus_of(devices);
  }
  if (std::ranges::all_of(by_group, &std::vector<Gpus>::empty)) return by_group;
  drop_gpu_lines(cluster, by_group, *spec.gres);
  if (spec.gres->lines.empty() && spec.gres->settings.empty()) spec.gres.reset();
  if (value_in(spec.slurm.settings, "GresTypes") == "gpu") take_pairs(spec.slurm.settings, {"GresTypes"});
  return by_group;
}

std::string other_gres(std::string_view gres) {
  std::vector<std::string> items;
  for (const std::string_view item : split(gres)) {
    if (item.substr(0, item.find(':')) != "gpu") items.emplace_back(item);
  }
  return join(items);
}

}  // namespace confc::spec
