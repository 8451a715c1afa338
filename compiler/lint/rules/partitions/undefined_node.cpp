#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/hostlist/inspect.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/host_names.h"
#include "compiler/model/topology.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// A name as people confuse it with others: without letter case, a domain or leading zeros.
std::string loose_node_name(std::string_view name) {
  std::string loose;
  for (const char c : to_lower(name.substr(0, name.find('.')))) {
    if (c != '0' || (!loose.empty() && is_digit(loose.back()))) loose += c;
  }
  return loose;
}

// Suggests the node that an undefined name may mean. Its index is built at the first such name.
class NodeNameAdvice {
 public:
  explicit NodeNameAdvice(const Cluster& cluster) : cluster_(cluster) {}

  std::string remedy(const std::string& name) {
    if (iequals(name, "ALL"))
      return "ALL works only as the whole value of Nodes, and in a NodeSet not before 22.05.9.";
    if (name.find('*') != std::string::npos)
      return "Slurm has no wildcards. Use a range such as `n[1-4]`, or ALL.";
    if (alike_.empty()) {
      for (const Node& node : cluster_.nodes) {
        alike_.emplace(loose_node_name(node.name), node.name);
        alike_.emplace(loose_node_name(node.hostname), node.name);
      }
      for (const NodeSet& set : cluster_.node_sets) alike_.emplace(loose_node_name(set.name), set.name);
    }
    const auto found = alike_.find(loose_node_name(name));
    if (found == alike_.end()) return "Add a NodeName line, or take the name out of this list.";
    return found->second == name ? "Only a partition or an earlier NodeSet can name a NodeSet, and only once."
                                 : fmt::format("Did you mean `{}`?", found->second);
  }

 private:
  const Cluster& cluster_;
  std::unordered_map<std::string, std::string_view> alike_;
};

void check_down_node_names(const Context& context, NodeNameAdvice& advice, Report& report) {
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::down_nodes) continue;
    std::vector<std::string> names = expand_hosts(record.head.value).value_or(std::vector<std::string>());
    std::erase_if(names,
                  [&](const std::string& name) { return context.cluster.find_node(name).has_value(); });
    if (names.empty()) continue;
    report.warning(record.head.value_span,
                   fmt::format("DownNodes lists {}, which no NodeName defines", name_list(names)),
                   advice.remedy(names.front()));
  }
}

// From 24.11 a list may ask for the nodes of a feature or of part of the topology.
void check_node_functions(const Context& context, Report& report) {
  if (context.release < Release::v24_11) return;
  const std::vector<TopologyUnit>& units = context.cluster.topology().all.front().units;
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "Nodes")) {
    if (setting->value.find('{') == std::string::npos) continue;
    for (const std::string& call : host_names(setting->value, context.release)) {
      const std::vector<std::string_view> parts = split(call, "{}");
      if (call.find('{') == std::string::npos) continue;
      if (parts.size() == 2 && (parts[0] == "feature" || context.cluster.find_node(parts[1]) ||
                                std::ranges::count(units, parts[1], &TopologyUnit::name) > 0))
        continue;
      report.warning(
          setting->value_span, fmt::format("Slurm cannot tell which nodes `{}` means, and skips it", call),
          "Write `feature{NAME}`, or name a switch or block of the topology, as in `switch{leaf1}`.");
      break;
    }
  }
}

void check_undefined_node(const Context& context, Report& report) {
  if (!nodes_are_known(context)) return;
  const Cluster& cluster = context.cluster;
  NodeNameAdvice advice(cluster);
  std::unordered_set<std::string_view> in_sets;
  for (const NodeSet& set : cluster.node_sets)
    in_sets.insert(set.undefined_nodes.begin(), set.undefined_nodes.end());

  std::unordered_set<std::string_view> in_partitions;
  std::unordered_set<const Setting*> reported;
  for (const Partition& partition : cluster.partitions) {
    std::vector<std::string> names;
    for (const std::string& name : partition.undefined_nodes) {
      in_partitions.insert(name);
      if (!in_sets.contains(name)) names.push_back(name);
    }
    const Setting* nodes = partition.settings.find("Nodes");
    if (names.empty() || !reported.insert(nodes).second) continue;
    report.error(nodes->value_span, stops_slurmctld,
                 fmt::format("partition `{}` lists {}, which no NodeName or NodeSet defines", partition.name,
                             name_list(names)),
                 advice.remedy(names.front()));
  }

  for (const NodeSet& set : cluster.node_sets) {
    const std::vector<std::string>& names = set.undefined_nodes;
    if (names.empty() || set.record->settings.find("Nodes") == nullptr) continue;
    // A release that cannot read the list drops it, and looks for none of its names.
    const auto list = inspect_hosts(set.record->settings.text("Nodes"));
    if (list &&
        (list->longest_range > max_range_size || (list->has_suffix && context.release < Release::v23_11)))
      continue;
    Finding& finding = report.warning(
        set.record->settings.find("Nodes")->value_span,
        fmt::format("NodeSet `{}` lists {}, which no NodeName defines", set.name, name_list(names)),
        advice.remedy(names.front()));
    if (std::ranges::any_of(names, [&](const std::string& name) { return in_partitions.contains(name); })) {
      make_error(finding, stops_slurmctld);
    }
  }
  check_down_node_names(context, advice, report);
  check_node_functions(context, report);
}

}  // namespace

extern const Rule undefined_node_rule{
    .name = "undefined-node",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A partition, NodeSet or DownNodes line names a node that is not defined.",
    .explanation =
        "Every name in a partition's Nodes must be a NodeName or a NodeSet, spelt exactly: letter case and "
        "leading zeros count, and ALL works only on its own. An unknown name in a DownNodes line, or in a "
        "NodeSet that no partition uses, is a warning.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-5] Default=YES\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .check = check_undefined_node,
};

}  // namespace confc::lint
