#include "compiler/diff/areas/node_facts.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "compiler/hostlist/hostlist.h"
#include "compiler/model/gres.h"
#include "compiler/model/host_names.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

// One value for each node of a line, from a list that has one for each or one for all.
std::vector<std::string> spread(std::string_view list, std::size_t count) {
  std::vector<std::string> values = expand_hosts(list).value_or(std::vector{std::string(list)});
  values.resize(count, values.size() == 1 ? values.front() : std::string());
  return values;
}

std::string port_list(std::string_view text) {
  const bool bare_range =
      text.find('[') == std::string_view::npos && text.find('-') != std::string_view::npos;
  return bare_range ? "[" + std::string(text) + "]" : std::string(text);
}

std::string gres_meaning(std::string_view text) {
  const auto items = parse_gres(text);
  if (!items) return std::string(text);
  std::map<std::string, std::uint64_t> counts;
  for (const GresItem& item : *items) {
    counts[item.name + ":" + item.type + (item.no_consume ? ":no_consume" : "")] += item.count;
  }
  std::string meaning;
  for (const auto& [kind, count] : counts) meaning += kind + ":" + std::to_string(count) + ",";
  return meaning;
}

}  // namespace

Facts group_facts(const NodeGroup& group, Release release) {
  Facts facts = facts_of(group.settings.all, Scope::node, release);
  for (const std::string_view key : per_node_keys) facts.erase(std::string(key));
  facts.erase("SocketsPerBoard");
  const auto derived = [&](const char* key, std::uint64_t value) {
    facts[key] = plain_fact(std::to_string(value), value == 1 && group.settings.find(key) == nullptr);
  };
  derived("CPUs", group.cpus);
  derived("Boards", group.boards);
  derived("Sockets", group.sockets);
  if (group.settings.find("SocketsPerBoard") != nullptr) facts["Sockets"].is_default = false;
  derived("CoresPerSocket", group.cores_per_socket);
  derived("ThreadsPerCore", group.threads_per_core);
  derived("RealMemory", group.real_memory);
  derived("Weight", group.weight);

  std::vector<std::string> features = group.features;
  std::ranges::sort(features);
  features.erase(std::unique(features.begin(), features.end()), features.end());
  facts["Features"] = {join(group.features), join(features)};
  const std::string_view gres = group.settings.text("Gres");
  facts["Gres"] = {std::string(gres), gres_meaning(gres)};
  return facts;
}

std::vector<NodeValues> node_values(const Cluster& cluster) {
  std::vector<NodeValues> values(cluster.nodes.size());
  const std::string_view usual_port = cluster.config->value("SlurmdPort");
  for (const NodeGroup& group : cluster.groups) {
    // Lists follow the order of the names on the line, which need not be slurmctld's.
    const auto names = host_names(group.record->head.value, cluster.release());
    const auto broadcast = spread(group.settings.text("BcastAddr"), names.size());
    const auto ports = spread(port_list(group.settings.text("Port")), names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto id = cluster.find_node(names[i]);
      if (!id || &cluster.group_of(*id) != &group) continue;
      const Node& node = cluster.nodes[*id];
      values[*id] = {node.hostname == node.name ? "" : node.hostname,
                     node.address == node.hostname ? "" : node.address,
                     broadcast[i],
                     ports[i] == usual_port ? "" : ports[i],
                     node.state == NodeState::unknown ? "" : std::string(to_string(node.state)),
                     std::string(group.settings.text("Reason"))};
    }
  }
  for (const Record& record : cluster.config->slurm.records) {
    if (record.scope != Scope::down_nodes || record.settings.find("Reason") == nullptr) continue;
    for (const std::string& name : expand_hosts(record.head.value).value_or(std::vector<std::string>())) {
      if (const auto id = cluster.find_node(name)) values[*id].back() = record.settings.text("Reason");
    }
  }
  return values;
}

}  // namespace confc::diff
