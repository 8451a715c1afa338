#include "compiler/model/gres.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/diff/facts.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/model/index_list.h"
#include "compiler/source/text.h"

// gres.conf is compared host by host and device by device, so how the lines are cut does not matter.
namespace confc::diff {
namespace {

using LineNumbers = std::vector<std::uint32_t>;

// A device file or a plain count: the value of each key of gres.conf.
using Device = std::map<std::string, std::string>;

std::string written(const GresLine& line, std::string_view key) {
  const Setting* setting = line.find(key);
  return setting == nullptr ? "" : setting->value;
}

std::string core_ranges(const GresLine& line) {
  return line.cores.empty() ? written(line, "Cores") + written(line, "CPUs") : format_index_list(line.cores);
}

void append_devices(const GresLine& line, std::vector<Device>& devices) {
  std::vector<std::string> flags = line.flags;
  std::ranges::sort(flags);
  Device device{{"Type", line.type},
                {"Cores", core_ranges(line)},
                {"Links", written(line, "Links")},
                {"Flags", join(flags)}};
  const std::string file_key = line.find("MultipleFiles") != nullptr ? "MultipleFiles" : "File";
  const std::uint64_t files = line.files.size();
  if (files == 0 || line.count % files != 0) {
    device["Count"] = line.find("Count") != nullptr && !parse_gres_count(written(line, "Count"))
                          ? written(line, "Count")
                          : std::to_string(line.count);
    device[file_key] = written(line, file_key);
    devices.push_back(std::move(device));
    return;
  }
  if (line.count != files) device["Count"] = fmt::format("{} a file", line.count / files);
  for (const std::string& file : line.files) {
    device[file_key] = file;
    devices.push_back(device);
  }
}

// One value when all devices agree, else each run of equal values: "0-7 (×2); 8-15 (×2)".
std::string value_by_device(const std::vector<std::string>& values, bool merge_all) {
  if (merge_all && std::ranges::count(values, values.front()) == std::ssize(values)) return values.front();
  std::vector<std::string> runs;
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && values[end] == values[first]) ++end;
    runs.push_back((values[first].empty() ? "none" : values[first]) +
                   (end - first > 1 ? fmt::format(" (×{})", end - first) : ""));
  }
  return join(runs, "; ");
}

Facts resource_facts(std::vector<Device> devices) {
  // Slurm numbers device files in their order, so that order counts. Plain counts have none.
  const auto is_count = [](Device& device) {
    return device["File"].empty() && device["MultipleFiles"].empty();
  };
  const bool only_counts = std::ranges::count_if(devices, is_count) == std::ssize(devices);
  if (only_counts) std::ranges::sort(devices);
  Facts facts;
  for (const std::string key : {"File", "MultipleFiles", "Count", "Type", "Cores", "Links", "Flags"}) {
    std::vector<std::string> values;
    for (Device& device : devices) values.push_back(device[key]);
    const bool all_files = key == "File" && std::ranges::count(values, "") == 0;
    facts[key] =
        plain_fact(all_files ? fold_hosts(values) : value_by_device(values, key != "Count" || !only_counts));
  }
  return facts;
}

// What gres.conf says to one host.
struct HostGres {
  Items resources;
  Facts settings;
};

class GresSide {
 public:
  explicit GresSide(const Cluster& cluster) : cluster_(cluster), gres_(cluster.gres()) {
    for (std::uint32_t i = 0; i < gres_.lines.size(); ++i) {
      const std::string hosts = written(gres_.lines[i], "NodeName");
      if (hosts.empty()) for_all_.push_back(i);
      for (const std::string& host : expand_hosts(hosts).value_or(std::vector{hosts})) {
        LineNumbers& lines = by_host_[host];
        if (lines.empty() || lines.back() != i) lines.push_back(i);
      }
    }
  }

  void add_hosts(std::set<std::string>& hosts) const {
    for (const Node& node : cluster_.nodes) hosts.insert(node.name);
    for (const auto& entry : by_host_) hosts.insert(entry.first);
  }

  LineNumbers lines_naming(const std::string& host) const {
    const auto found = by_host_.find(host);
    return found == by_host_.end() ? LineNumbers() : found->second;
  }

  // Whether the host's Gres= in slurm.conf lists this resource. An empty name asks whether it lists any.
  bool declares(const std::string& host, std::string_view item) const {
    const auto node = cluster_.find_node(host);
    return node && std::ranges::any_of(gres_.of(*node).declared, [&](const GresItem& declared) {
             return item.empty() || item == "GRES " + declared.name;
           });
  }

  HostGres read(LineNumbers lines) const {
    lines.insert(lines.end(), for_all_.begin(), for_all_.end());
    std::ranges::sort(lines);
    std::string detect = to_lower(cluster_.config->gres.settings.text("AutoDetect"));
    std::map<std::string, std::vector<Device>> devices;
    for (const std::uint32_t number : lines) {
      const GresLine& line = gres_.lines[number];
      if (!line.auto_detect.empty()) detect = line.auto_detect;
      if (!line.name.empty()) append_devices(line, devices[line.name]);
    }
    HostGres host{.settings = {{"AutoDetect", plain_fact(detect.empty() ? "off" : detect, detect.empty())}}};
    for (auto& [name, all] : devices)
      host.resources["GRES " + name] = {"Name", resource_facts(std::move(all))};
    return host;
  }

 private:
  const Cluster& cluster_;
  const ClusterGres& gres_;
  LineNumbers for_all_;
  std::unordered_map<std::string, LineNumbers> by_host_;
};

}  // namespace

void compare_gres(const Cluster& before, const Cluster& after, Differences& out) {
  if (!before.config->gres.root && !after.config->gres.root) return;
  const GresSide old_side(before);
  const GresSide new_side(after);
  std::set<std::string> hosts;
  old_side.add_hosts(hosts);
  new_side.add_hosts(hosts);
  std::map<std::pair<LineNumbers, LineNumbers>, std::vector<std::string>> alike;
  for (const std::string& host : hosts) {
    alike[{new_side.lines_naming(host), old_side.lines_naming(host)}].push_back(host);
  }
  // A gres.conf without its slurm.conf says nothing of which hosts there are, or of what they use.
  const bool alone = before.nodes.empty() && after.nodes.empty();
  if (alone) alike.try_emplace({});

  Differences found;
  for (const auto& [lines, names] : alike) {
    const HostGres was = old_side.read(lines.second);
    const HostGres is = new_side.read(lines.first);
    Differences own;
    compare_facts(was.settings, is.settings, {.area = Change::Area::gres}, own);
    compare_items(was.resources, is.resources, {.area = Change::Area::gres}, own);
    for (Difference& used : own) {
      Difference unused{used.change, Standing::unused};
      for (const std::string& name : names) {
        const std::string& item = used.change.item;
        const bool in_use = alone || old_side.declares(name, item) || new_side.declares(name, item);
        (in_use ? used : unused).change.nodes.push_back(name);
      }
      if (!used.change.nodes.empty() || names.empty()) found.push_back(std::move(used));
      if (!unused.change.nodes.empty()) found.push_back(std::move(unused));
    }
  }
  for (Difference& difference : merge_by_nodes(std::move(found))) out.push_back(std::move(difference));
}

}  // namespace confc::diff
