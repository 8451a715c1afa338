#include "rollout/observe/roster.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

class Roster {
 public:
  HostFacts& add(const std::string& name, std::string_view address = {}) {
    const auto [entry, fresh] = by_name_.emplace(name, hosts_.size());
    if (fresh) hosts_.push_back({.name = name, .address = address == name ? "" : std::string(address)});
    return hosts_[entry->second];
  }

  void add_node(const std::string& node, const std::string& hostname, std::string_view address) {
    if (by_node_.contains(node)) return;
    // A controller that is also a node may be known by either name.
    const auto same = by_name_.find(node);
    const bool controller = same != by_name_.end() && hosts_[same->second].controller();
    HostFacts& host = add(controller || hostname.empty() ? node : hostname, address);
    host.nodes.push_back(node);
    by_node_.emplace(node, by_name_.at(host.name));
  }

  // The host that a user means by a node's or a host's name.
  HostFacts& named(const std::string& name) {
    const auto node = by_node_.find(name);
    return node != by_node_.end() && !by_name_.contains(name) ? hosts_[node->second] : add(name);
  }

  std::vector<HostFacts> take() { return std::move(hosts_); }

 private:
  std::vector<HostFacts> hosts_;
  std::unordered_map<std::string, std::size_t> by_name_;
  std::unordered_map<std::string, std::size_t> by_node_;
};

bool is_powered_down(const std::string& node, const Cluster* before, const Cluster& after,
                     const Snapshot* live) {
  if (const LiveNode* known = live != nullptr ? live->node(node) : nullptr) return known->powered_down();
  // Slurm hides a cloud node that is off, and a FUTURE node, up to some release.
  const Cluster* cluster = after.find_node(node) ? &after : before;
  if (cluster == nullptr || !cluster->find_node(node)) return false;
  return cluster->nodes[*cluster->find_node(node)].state == NodeState::cloud;
}

Result<std::vector<std::string>> listed_hosts(std::string_view what, const std::string& list) {
  if (list.empty()) return std::vector<std::string>{};
  auto names = expand_hosts(list);
  if (!names) return fail(fmt::format("{} is not a host list: {}", what, names.error().cause));
  return names;
}

}  // namespace

Result<std::vector<HostFacts>> make_roster(const Cluster* before, const Cluster& after, const Snapshot* live,
                                           const RunOptions& options) {
  Roster roster;
  for (const Controller& each : after.controllers) roster.add(each.name, each.address).new_controller = true;
  if (before != nullptr) {
    for (const Controller& each : before->controllers)
      roster.add(each.name, each.address).old_controller = true;
  }
  if (live != nullptr) {
    // These nodes are given their addresses when they start.
    for (const auto& [name, node] : live->nodes) {
      if (!node.state.dynamic && !node.state.cloud && !node.state.stands_in) continue;
      roster.add_node(name, node.hostname, node.address);
    }
  }
  for (const Cluster* cluster : {&after, before}) {
    if (cluster == nullptr) continue;
    for (const Node& node : cluster->nodes) roster.add_node(node.name, node.hostname, node.address);
  }
  if (live != nullptr) {
    for (const auto& [name, node] : live->nodes) {
      roster.add_node(name, node.hostname, node.address);
    }
  }

  const auto extra = listed_hosts("extra_hosts", options.fleet.extra_hosts);
  const auto chosen = listed_hosts("--nodes", options.nodes);
  if (!extra || !chosen) return fail(extra ? chosen.error() : extra.error());
  for (const std::string& name : *extra) roster.named(name);
  std::unordered_set<std::string> wanted;
  for (const std::string& name : *chosen) wanted.insert(roster.named(name).name);

  std::vector<HostFacts> hosts = roster.take();
  for (HostFacts& host : hosts) {
    if (host.controller()) continue;
    const auto off = [&](const std::string& node) { return is_powered_down(node, before, after, live); };
    // Without Slurm's word for it, a cloud node that the user names is taken to be on.
    if (!host.nodes.empty() && std::ranges::all_of(host.nodes, off) &&
        (live != nullptr || !wanted.contains(host.name))) {
      host.presence = Presence::powered_down;
    } else if (!wanted.empty() && !wanted.contains(host.name)) {
      host.presence = Presence::left_out;
    }
  }
  return hosts;
}

void connect_ahead(Hosts& hosts, const Cluster& cluster, const RunOptions& options) {
  // With power saving, only the controller knows which nodes are on and where.
  if (!cluster.config->value("SuspendProgram").empty()) return;
  const auto roster = make_roster(nullptr, cluster, nullptr, options);
  if (!roster) return;
  const auto is_fixed = [&](const std::string& node) {
    return !is_placeholder(cluster.nodes[*cluster.find_node(node)].state);
  };
  for (const HostFacts& host : *roster) {
    if (host.controller() || (host.reached() && !host.nodes.empty() && is_fixed(host.nodes.front())))
      hosts.connect({host.name, host.address});
  }
}

}  // namespace confc::rollout
