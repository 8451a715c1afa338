#include <algorithm>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/hostlist/hostlist.h"
#include "compiler/spec/import/draft.h"

namespace confc::spec {

void join_gres_lines(Verbatim& gres) {
  struct Joined {
    Pairs line;
    std::set<std::string> nodes;
    bool grew = false;
  };
  std::vector<Joined> all;
  std::unordered_map<std::string, std::size_t> places;
  std::unordered_map<std::string, std::size_t> last_devices;  // by node
  for (Pairs& line : gres.lines) {
    const auto nodes = expand_hosts(line.front().key == "NodeName" ? line.front().value : "")
                           .value_or(std::vector<std::string>());
    // Slurm numbers a node's devices in the order of their lines, so those must keep it.
    const bool has_devices = !(value_in(line, "File") + value_in(line, "MultipleFiles")).empty();
    if (nodes.empty()) {
      if (has_devices) places.clear();
      all.push_back({std::move(line)});
      continue;
    }
    const auto [place, is_new] = places.try_emplace(fingerprint(Pairs(line.begin() + 1, line.end())));
    std::size_t& target = place->second;
    const bool joins = !is_new && std::ranges::none_of(nodes, [&](const std::string& node) {
      return all[target].nodes.contains(node) || (has_devices && last_devices[node] > target);
    });
    if (!joins) {
      target = all.size();
      all.push_back({std::move(line)});
    }
    all[target].grew = joins;
    all[target].nodes.insert(nodes.begin(), nodes.end());
    if (!has_devices) continue;
    for (const std::string& node : nodes) last_devices[node] = target;
  }
  gres.lines.clear();
  for (Joined& each : all) {
    if (each.grew) each.line.front().value = fold_host_set({each.nodes.begin(), each.nodes.end()});
    gres.lines.push_back(std::move(each.line));
  }
}

}  // namespace confc::spec
