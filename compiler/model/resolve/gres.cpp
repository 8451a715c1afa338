#include "compiler/model/gres.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/host_names.h"
#include "compiler/model/resolve/steps.h"
#include "compiler/source/text.h"

namespace confc {
namespace {

using LineIndices = std::vector<std::uint32_t>;

std::vector<std::string> listed_gres_types(const Config& config) {
  std::vector<std::string> types;
  for (const std::string_view name : split(config.slurm.settings.text("GresTypes"))) {
    if (std::ranges::find(types, name) == types.end()) types.emplace_back(name);
  }
  std::ranges::stable_partition(types, [](const std::string& name) { return !is_shared_gres(name); });
  return types;
}

// In Gres=, a malformed item hides the later items of its name. A bare `gpu` does too, and means one GPU in
// all.
std::vector<GresItem> readable_gres_items(std::string_view text) {
  std::vector<GresItem> items;
  std::set<std::string_view> finished;
  for (const std::string_view piece : split(text)) {
    const std::string_view name = piece.substr(0, piece.find(':'));
    if (finished.contains(name)) continue;
    if (name == piece) std::erase_if(items, [&](const GresItem& item) { return item.name == name; });
    const auto item = parse_gres(piece);
    if (item) items.push_back(item->front());
    if (!item || name == piece) finished.insert(name);
  }
  return items;
}

// For each node, the lines that name it.
std::vector<LineIndices> lines_naming_nodes(const Cluster& cluster, const std::vector<GresLine>& lines) {
  std::vector<LineIndices> by_node(cluster.nodes.size());
  for (std::uint32_t index = 0; index < lines.size(); ++index) {
    const Setting& head = lines[index].record->head;
    if (head.name != "NodeName") continue;
    for (const std::string& name : host_names(head.value, cluster.release())) {
      const auto node = cluster.find_node(name);
      if (node && (by_node[*node].empty() || by_node[*node].back() != index)) by_node[*node].push_back(index);
    }
  }
  return by_node;
}

// How much of each type the items ask for. Untyped items count only when no item has a type.
std::vector<GresMatch> wanted_by_type(const std::vector<GresItem>& items, const GresResource& resource) {
  std::vector<GresMatch> wanted;
  for (const GresItem& item : items) {
    if (item.name != resource.name) continue;
    for (const std::string_view type : split(item.type, ":")) {
      const auto known = std::ranges::find(wanted, type, &GresMatch::type);
      if (known == wanted.end()) {
        wanted.push_back({std::string(type), item.count});
      } else {
        known->count += item.count;
      }
    }
  }
  if (wanted.empty()) wanted.push_back({"", resource.count});
  return wanted;
}

// Shares the lines of gres.conf out among the types that Gres= declares. Devices beyond the declared count
// are dropped, as slurmd drops them.
std::vector<GresMatch> match_gres_lines(const ClusterGres& gres, const NodeGres& kind,
                                        const GresResource& resource) {
  LineIndices unused;
  for (const std::uint32_t index : kind.lines) {
    if (iequals(gres.lines[index].name, resource.name)) unused.push_back(index);
  }
  std::vector<GresMatch> matches;
  for (GresMatch wanted : wanted_by_type(kind.declared, resource)) {
    LineIndices passed_over;
    for (const std::uint32_t index : unused) {
      const GresLine& line = gres.lines[index];
      if (wanted.count == 0 || (!wanted.type.empty() && !iequals(wanted.type, line.type))) {
        passed_over.push_back(index);
        continue;
      }
      matches.push_back({wanted.type, std::min(wanted.count, line.count), index});
      wanted.count -= matches.back().count;
    }
    unused = std::move(passed_over);
    if (wanted.count > 0) matches.push_back(std::move(wanted));
  }
  return matches;
}

std::vector<GresDevice> own_devices(const ClusterGres& gres, const GresResource& resource,
                                    std::uint64_t cores) {
  std::vector<GresDevice> devices;
  std::uint32_t next_index = 0;
  for (const GresMatch& match : resource.matches) {
    GresDevice device{.type = match.type, .line = match.line};
    const GresLine* line = match.line ? &gres.lines[*match.line] : nullptr;
    if (line != nullptr) {
      if (!line->cores.empty() && line->cores.back() < cores) device.cores = line->cores;
      device.links = line->links;
    }
    const bool has_files = line != nullptr && line->files.size() >= match.count;
    if ((!has_files && resource.name != "gpu") || next_index + match.count > max_gres_devices) {
      device.count = match.count;
      devices.push_back(std::move(device));
      continue;
    }
    for (std::size_t i = 0; i < match.count; ++i) {
      if (has_files) device.file = line->files[i];
      device.index = next_index++;
      devices.push_back(device);
    }
  }
  return devices;
}

// With AutoDetect, slurmd reports GPUs in the order of their files, not of the lines.
void number_by_file(std::vector<GresDevice>& devices) {
  if (std::ranges::any_of(devices, [](const GresDevice& device) { return device.file.empty(); })) return;
  std::ranges::stable_sort(devices, host_less, &GresDevice::file);
  for (std::uint32_t index = 0; index < devices.size(); ++index) devices[index].index = index;
}

// Shares without a file are spread over every GPU; the others belong to the GPUs with their files.
std::vector<GresDevice> shared_devices(const ClusterGres& gres, const GresResource& resource,
                                       const GresResource& gpus) {
  std::vector<GresDevice> devices = gpus.devices;
  for (GresDevice& device : devices) {
    device.count = 0;
    device.links.clear();
    device.line.reset();
  }
  for (const GresMatch& match : resource.matches) {
    const GresLine* line = match.line ? &gres.lines[*match.line] : nullptr;
    const bool spread = line == nullptr || line->files.empty();
    const std::size_t files = spread ? 0 : std::min<std::uint64_t>(line->files.size(), match.count);
    std::uint64_t left = match.count;
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (spread) {
        const std::uint64_t share = left / (devices.size() - i);
        devices[i].count += share;
        left -= share;
      } else if (std::ranges::count(std::span(line->files).first(files), devices[i].file) > 0) {
        if (devices[i].count == 0) devices[i].count = match.count / files;
      } else {
        continue;
      }
      devices[i].line = match.line;
    }
  }
  return devices;
}

void resolve_gres_kind(const Cluster& cluster, const ClusterGres& gres, NodeGres& kind) {
  const NodeGroup& group = cluster.groups[kind.group];
  kind.declared = declared_gres(group);
  kind.auto_detect = auto_detector(cluster.config->gres.settings.text("AutoDetect"), cluster.release());
  for (const std::uint32_t index : kind.lines) {
    if (!gres.lines[index].auto_detect.empty()) kind.auto_detect = gres.lines[index].auto_detect;
  }
  if (kind.auto_detect == "off") kind.auto_detect.clear();

  for (const std::string& name : gres.types) {
    GresResource resource{.name = name};
    for (const GresItem& item : kind.declared) {
      if (item.name != name) continue;
      resource.count += item.count;
      resource.no_consume = resource.no_consume || item.no_consume;
    }
    if (resource.count == 0) continue;
    resource.matches = match_gres_lines(gres, kind, resource);
    if (const GresResource* gpus = kind.find("gpu"); gpus != nullptr && is_shared_gres(name)) {
      resource.devices = shared_devices(gres, resource, *gpus);
    } else {
      resource.devices = own_devices(gres, resource, std::uint64_t{group.sockets} * group.cores_per_socket);
    }
    if (name == "gpu" && !kind.auto_detect.empty()) number_by_file(resource.devices);
    kind.resources.push_back(std::move(resource));
  }
}

}  // namespace

std::vector<GresItem> declared_gres(const NodeGroup& group) {
  return readable_gres_items(group.settings.text("Gres"));
}

const GresResource* NodeGres::find(std::string_view name) const {
  const auto found = std::ranges::find(resources, name, &GresResource::name);
  return found == resources.end() ? nullptr : &*found;
}

ClusterGres resolve_gres(const Cluster& cluster) {
  ClusterGres gres;
  gres.types = listed_gres_types(*cluster.config);
  LineIndices everywhere;  // slurmd takes these before the lines that name its node
  for (const Record& record : cluster.config->gres.records) {
    if (record.head.name != "NodeName") everywhere.push_back(static_cast<std::uint32_t>(gres.lines.size()));
    gres.lines.push_back(read_gres_line(record, cluster.release()));
  }

  std::vector<LineIndices> named = lines_naming_nodes(cluster, gres.lines);
  std::map<std::pair<std::uint32_t, LineIndices>, std::uint32_t> kind_ids;
  gres.kinds.reserve(cluster.groups.size());
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
    const auto [entry, is_new] = kind_ids.try_emplace({cluster.nodes[node].group, std::move(named[node])},
                                                      static_cast<std::uint32_t>(gres.kinds.size()));
    if (is_new) {
      const auto& [group, own_lines] = entry->first;
      NodeGres kind{.group = group, .lines = everywhere};
      kind.lines.insert(kind.lines.end(), own_lines.begin(), own_lines.end());
      resolve_gres_kind(cluster, gres, kind);
      gres.kinds.push_back(std::move(kind));
    }
    gres.kinds[entry->second].nodes.push_back(node);
    gres.kind_of.push_back(entry->second);
  }
  return gres;
}

}  // namespace confc
