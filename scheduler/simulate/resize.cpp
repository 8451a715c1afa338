#include "scheduler/simulate/resize.h"

#include <algorithm>
#include <functional>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/host_names.h"
#include "compiler/model/topology.h"
#include "compiler/source/text.h"

namespace confc::scheduling {
namespace {

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

std::vector<NodeId> nodes_called(const Cluster& cluster, const std::string& name) {
  if (const auto set = std::ranges::find(cluster.node_sets, name, &NodeSet::name);
      set != cluster.node_sets.end())
    return set->nodes.ids();
  if (const Partition* partition = cluster.find_partition(name)) return partition->nodes.ids();
  const std::vector<std::string> names = host_names(name, cluster.release());
  const std::unordered_set<std::string_view> listed(names.begin(), names.end());
  std::vector<NodeId> with_feature;
  std::vector<NodeId> by_name;
  for (NodeId node = 0; node < cluster.nodes.size(); ++node) {
    const std::string& own = cluster.nodes[node].name;
    if (std::ranges::count(cluster.group_of(node).features, name) > 0) with_feature.push_back(node);
    if (stem_of(own) == name || listed.contains(own)) by_name.push_back(node);
  }
  return with_feature.empty() ? by_name : with_feature;
}

// They count on from the model's number.
std::vector<std::string> new_node_names(const Cluster& cluster, std::string_view model, std::size_t count) {
  const std::string_view stem = stem_of(model);
  std::uint64_t number = parse_decimal(model.substr(stem.size())).value_or(1);
  std::vector<std::string> names;
  while (names.size() < count) {
    std::string name =
        fmt::format("{}{:0{}}", stem, ++number, std::max<std::size_t>(model.size() - stem.size(), 1));
    if (!cluster.find_node(name)) names.push_back(std::move(name));
  }
  return names;
}

// Changes the names of a list, and returns whether it did.
using NameEdit = std::function<bool(std::vector<std::string>&)>;

void edit_node_lists(Section& section, Release release, const NameEdit& edit) {
  std::vector<Record> kept;
  for (Record& record : section.records) {
    bool is_void = false;
    const auto edit_setting = [&](Setting& setting) {
      if (setting.name != "NodeName" && setting.name != "Nodes") return false;
      std::vector<std::string> names = host_names(setting.value, release);
      if (!edit(names)) return false;
      setting.value = fold_hosts(names);
      is_void |= names.empty() && setting.name == "NodeName";
      return true;
    };
    for (Setting& setting : record.settings.all) edit_setting(setting);
    if (edit_setting(record.head)) {
      // These have one value for each name, and no bearing on scheduling.
      std::erase_if(record.settings.all, [](const Setting& setting) {
        return setting.name == "NodeAddr" || setting.name == "NodeHostname" || setting.name == "BcastAddr" ||
               setting.name == "Port";
      });
    }
    if (!is_void) kept.push_back(std::move(record));
  }
  section.records = std::move(kept);
}

Config with_edited_lists(const Cluster& cluster, const NameEdit& edit) {
  Config config = *cluster.config;
  for (Section* section : {&config.slurm, &config.gres, &config.topology})
    edit_node_lists(*section, config.release, edit);
  return config;
}

Result<Config> with_more_nodes(const Cluster& cluster, const std::vector<NodeId>& members,
                               std::size_t count) {
  if (count + cluster.nodes.size() > max_hosts)
    return fail(fmt::format("a cluster has at most {} nodes", max_hosts));
  const ClusterTopology& topology = cluster.topology();
  if (topology.from_yaml || topology.all.front().kind > Topology::Kind::tree) {
    return fail({.cause = "only topology.conf's tree shows where new nodes would go",
                 .remedy = "Add them to a copy of the files, and compare the two with --against."});
  }
  const auto usable = std::find_if(members.rbegin(), members.rend(),
                                   [&](NodeId node) { return !is_unusable(cluster.nodes[node].state); });
  if (usable == members.rend()) return fail("none of those nodes is in service, so there is none to copy");
  const std::string& model = cluster.nodes[*usable].name;
  const std::vector<std::string> added = new_node_names(cluster, model, count);
  return with_edited_lists(cluster, [&](std::vector<std::string>& names) {
    const bool has_model = std::ranges::count(names, model) > 0;
    if (has_model) names.insert(names.end(), added.begin(), added.end());
    return has_model;
  });
}

}  // namespace

Result<Config> with_node_count(const Cluster& cluster, const std::string& name, std::string_view count) {
  const std::vector<NodeId> members = nodes_called(cluster, name);
  if (members.empty()) {
    return fail({.cause = fmt::format("`{}` has no nodes", name),
                 .remedy = "Name a node set, a partition, a feature, or what the nodes' names begin with."});
  }
  const auto wanted = parse_decimal(count);
  if (!wanted) return fail("the value must be a number of nodes");
  if (*wanted > members.size())
    return with_more_nodes(cluster, members, std::min<std::size_t>(*wanted - members.size(), max_hosts));
  if (members.size() - *wanted == cluster.nodes.size()) return fail("no node would be left");
  std::unordered_set<std::string_view> removed;
  for (std::size_t at = *wanted; at < members.size(); ++at) removed.insert(cluster.nodes[members[at]].name);
  return with_edited_lists(cluster, [&](std::vector<std::string>& names) {
    return std::erase_if(names, [&](const std::string& each) { return removed.contains(each); }) > 0;
  });
}

}  // namespace confc::scheduling
