#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "compiler/spec/google/generate.h"

// The Toolkit learns where a machine stands only once it runs. Until then each node set has a switch of its
// own, and all nodes share one block. One thing is known beforehand: A4X nodes start in NVLink domains of 18.
namespace confc::spec::google {
namespace {

constexpr std::uint64_t domain_nodes = 18;
constexpr std::size_t domains_in_a_group = 32;

struct NamedHosts {
  std::string name;
  std::string nodes;
};

struct TreeSwitch {
  std::string name;
  std::string nodes;
  std::string children;
};

// Adds the nodes from `first` on in ranges of `size`, and numbers them on from those that are there.
void add_ranges(const Deployment& deployment, const DeployedNodeSet& set, std::uint64_t first,
                std::uint64_t count, std::uint64_t size, std::vector<NamedHosts>& ranges) {
  for (std::uint64_t done = 0; done < count; done += size) {
    ranges.push_back({fmt::format("{}-{}", set.name.text, ranges.size()),
                      deployment.host_list(set, first + done, std::min(size, count - done))});
  }
}

// The hosts of each TPU; empty for other nodes, and for TPUs of one host.
std::vector<NamedHosts> tpu_ranges(const Deployment& deployment, const DeployedNodeSet& set) {
  std::vector<NamedHosts> ranges;
  if (set.nodes_per_tpu == 1) return ranges;
  add_ranges(deployment, set, 0, set.static_count, set.nodes_per_tpu, ranges);
  add_ranges(deployment, set, set.static_count, set.dynamic_count, set.nodes_per_tpu, ranges);
  return ranges;
}

std::string child_list(const std::string& parent, std::size_t count) {
  return count == 1 ? parent + "_0" : fmt::format("{}_[0-{}]", parent, count - 1);
}

// s0 is above the machines, and s1 above the TPUs.
std::vector<TreeSwitch> switches_of(const Deployment& deployment) {
  std::vector<TreeSwitch> all;
  for (const bool of_tpus : {false, true}) {
    const std::string root = of_tpus ? "s1" : "s0";
    std::vector<TreeSwitch> below;
    std::size_t count = 0;
    for (const auto& [name, set] : deployment.node_sets) {
      if (of_tpus ? set.kind != DeployedNodeSet::Kind::tpu : !set.has_machines()) continue;
      const std::string own = fmt::format("{}_{}", root, count++);
      std::vector<NamedHosts> tpus = tpu_ranges(deployment, set);
      std::ranges::sort(tpus, {}, &NamedHosts::name);
      below.push_back(tpus.empty() ? TreeSwitch{own, deployment.host_list(set)}
                                   : TreeSwitch{own, "", child_list(own, tpus.size())});
      for (std::size_t i = 0; i < tpus.size(); ++i)
        below.push_back({fmt::format("{}_{}", own, i), tpus[i].nodes});
    }
    if (count != 0) all.push_back({root, "", child_list(root, count)});
    all.insert(all.end(), below.begin(), below.end());
  }
  return all;
}

// Where there are several groups of blocks, each is filled up with empty ones so that no job spans two.
std::vector<NamedHosts> blocks_of(const Deployment& deployment) {
  std::map<std::string, std::vector<NamedHosts>> groups;
  std::vector<std::string> rest;
  for (const auto& [name, set] : deployment.node_sets) {
    if (set.kind == DeployedNodeSet::Kind::registered) continue;
    const std::uint64_t total = set.static_count + set.dynamic_count;
    const std::uint64_t running = set.in_nvlink_blocks ? set.static_count : 0;
    if (running != 0) add_ranges(deployment, set, 0, running, domain_nodes, groups["nvlink"]);
    if (set.nodes_per_tpu != 1) {
      groups["ns_" + name] = tpu_ranges(deployment, set);
    } else if (running < total) {
      rest.push_back(deployment.host_list(set, running, total - running));
    }
  }
  if (!rest.empty()) groups["slurm-root"] = {{"slurm-root", join(rest)}};
  std::vector<NamedHosts> all;
  for (const auto& [name, blocks] : groups) {
    all.insert(all.end(), blocks.begin(), blocks.end());
    for (std::size_t i = blocks.size(); groups.size() > 1 && i < domains_in_a_group; ++i)
      all.push_back({fmt::format("{}-p{}", name, i), ""});
  }
  return all;
}

std::string topology_yaml(const Deployment& deployment) {
  const bool blocks_first = std::ranges::any_of(
      deployment.partitions, [&](const auto& entry) { return deployment.uses_blocks(entry.second); });
  std::string text = fmt::format("- topology: topology/tree\n  cluster_default: {}\n  tree:\n    switches:\n",
                                 !blocks_first);
  for (const TreeSwitch& each : switches_of(deployment)) {
    text += fmt::format("    - {{switch: {}, {}: \"{}\"}}\n", each.name,
                        each.nodes.empty() ? "children" : "nodes", each.nodes + each.children);
  }
  text += fmt::format(
      "- topology: topology/block\n  cluster_default: {}\n  block:\n    block_sizes: [{}, {}]\n    blocks:\n",
      blocks_first, domain_nodes, domain_nodes * domains_in_a_group);
  for (const NamedHosts& block : blocks_of(deployment))
    text += fmt::format("    - {{block: \"{}\", nodes: \"{}\"}}\n", block.name, block.nodes);
  return text;
}

}  // namespace

void generate_topology(const Deployment& deployment, Release release, Draft& draft) {
  const Place place = deployment.place;
  if (release >= Release::v25_05) {
    draft.topology_yaml = Word{topology_yaml(deployment), place};
    return;
  }
  draft.topology.emplace();
  for (const TreeSwitch& each : switches_of(deployment)) {
    draft.topology->lines.push_back(
        {{"SwitchName", each.name, place},
         {each.nodes.empty() ? "Switches" : "Nodes", each.nodes + each.children, place}});
  }
}

}  // namespace confc::spec::google
