#include "compiler/model/gres.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/diff/facts.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

// gres.conf is compared host by host and device by device, so how the lines are cut does not matter.
namespace confc::diff {
namespace {

using LineNumbers = GresConf::LineNumbers;
using Device = GresStatement::Device;

void append_devices(const GresStatement& statement, std::vector<Device>& devices) {
  if (statement.files.empty()) devices.push_back(statement.device);
  for (const std::string& file : statement.files)
    devices.emplace_back(statement.device)[statement.file_key] = file;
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
  GresSide(const Cluster& cluster, const GresConf& conf) : cluster_(cluster), conf_(conf) {}

  void add_hosts(std::set<std::string_view>& hosts) const {
    for (const Node& node : cluster_.nodes) hosts.insert(node.name);
    for (const auto& entry : conf_.by_host) hosts.insert(entry.first);
  }

  LineNumbers lines_naming(std::string_view host) const {
    const auto found = conf_.by_host.find(std::string(host));
    return found == conf_.by_host.end() ? LineNumbers() : found->second;
  }

  // Whether the host's Gres= in slurm.conf lists this resource. An empty name asks whether it lists any.
  bool declares(std::string_view host, std::string_view item) const {
    const auto node = cluster_.find_node(host);
    if (!node) return false;
    return std::ranges::any_of(declared_gres(cluster_.group_of(*node)), [&](const GresItem& declared) {
      return item.empty() || item == "GRES " + declared.name;
    });
  }

  // Those of a host that these lines name.
  std::vector<std::uint32_t> statements(LineNumbers lines) const {
    lines.insert(lines.end(), conf_.for_all.begin(), conf_.for_all.end());
    std::ranges::sort(lines);
    for (std::uint32_t& line : lines) line = conf_.statement_of[line];
    return lines;
  }

  HostGres read(const std::vector<std::uint32_t>& numbers) const {
    std::string detect = to_lower(cluster_.config->gres.settings.text("AutoDetect"));
    std::map<std::string, std::vector<Device>> devices;
    for (const std::uint32_t number : numbers) {
      const GresStatement& line = conf_.statements[number];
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
  const GresConf& conf_;
};

Differences compare_hosts(const HostGres& was, const HostGres& is) {
  Differences found;
  compare_facts(was.settings, is.settings, {.area = Change::Area::gres}, found);
  compare_items(was.resources, is.resources, {.area = Change::Area::gres}, found);
  return found;
}

}  // namespace

void compare_gres(const Cluster& before, const GresConf& old_gres, const Cluster& after,
                  const GresConf& new_gres, Differences& out) {
  if (!before.config->gres.root && !after.config->gres.root) return;
  const GresSide old_side(before, old_gres);
  const GresSide new_side(after, new_gres);
  std::set<std::string_view> hosts;
  old_side.add_hosts(hosts);
  new_side.add_hosts(hosts);
  std::map<std::pair<LineNumbers, LineNumbers>, std::vector<std::string_view>> alike;
  for (const std::string_view host : hosts) {
    alike[{new_side.lines_naming(host), old_side.lines_naming(host)}].push_back(host);
  }
  // A gres.conf without its slurm.conf says nothing of which hosts there are, or of what they use.
  const bool alone = before.nodes.empty() && after.nodes.empty();
  if (alone) alike.try_emplace({});

  Differences found;
  std::map<std::pair<std::vector<std::uint32_t>, std::vector<std::uint32_t>>, Differences> compared;
  for (const auto& [lines, names] : alike) {
    const auto [own, is_new] =
        compared.try_emplace({old_side.statements(lines.second), new_side.statements(lines.first)});
    if (is_new)
      own->second = compare_hosts(old_side.read(own->first.first), new_side.read(own->first.second));
    for (Difference used : own->second) {
      Difference unused{used.change, Standing::unused};
      for (const std::string_view name : names) {
        const std::string& item = used.change.item;
        const bool in_use = alone || old_side.declares(name, item) || new_side.declares(name, item);
        (in_use ? used : unused).change.nodes.emplace_back(name);
      }
      if (!used.change.nodes.empty() || names.empty()) found.push_back(std::move(used));
      if (!unused.change.nodes.empty()) found.push_back(std::move(unused));
    }
  }
  for (Difference& difference : merge_by_nodes(std::move(found))) out.push_back(std::move(difference));
}

}  // namespace confc::diff
