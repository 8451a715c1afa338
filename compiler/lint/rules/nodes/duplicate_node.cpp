#include <algorithm>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

bool says_the_same(const NodeGroup& a, const NodeGroup& b) {
  return a.settings.all.size() == b.settings.all.size() &&
         std::ranges::all_of(a.settings.all, [&](const Setting* setting) {
           const Setting* other = b.settings.find(setting->name);
           return other != nullptr && other->value == setting->value;
         });
}

void report_repeated_nodes(const Context& context, const NodeGroup& group, Report& report) {
  const Cluster& cluster = context.cluster;
  const auto first_group = [&](const std::string& name) {
    return &cluster.group_of(*cluster.find_node(name));
  };
  const NodeGroup& first = *first_group(group.duplicates.front());
  const Span span = group.record->head.value_span;
  const std::string names = name_list(group.duplicates);
  if (&first == &group) {
    report.error(span, stops_both, fmt::format("this list names {} more than once", names),
                 "Name each node once.");
    return;
  }
  Finding& finding =
      report
          .error(span, stops_both, fmt::format("{} is already defined", names),
                 "A node may be in many partitions, but is defined once. Remove it from one of the lines.")
          .with_related(first.record->head.value_span, "The first definition");
  const bool adds_nothing = group.nodes.empty() && !group.record->damaged &&
                            !group.settings.find("NodeAddr") && !group.settings.find("NodeHostname") &&
                            std::ranges::all_of(group.duplicates, [&](const std::string& name) {
                              return says_the_same(group, *first_group(name));
                            });
  if (adds_nothing) {
    const Span line = group.record->span;
    finding.with_fix({"Remove the repeated line", {{line, ""}}, true});
  }
}

void check_names_against_hostnames(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  for (const Node& node : cluster.nodes) {
    const auto other = node.hostname != node.name ? cluster.find_node(node.hostname) : std::nullopt;
    if (!other || cluster.nodes[*other].group <= node.group) continue;
    report.error(cluster.group_of(*other).record->head.value_span, stops_both,
                 fmt::format("`{}` is already the NodeHostname of `{}`", node.hostname, node.name),
                 "Define each machine once.");
    return;
  }
}

void check_duplicate_node(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  for (const NodeGroup& group : cluster.groups) {
    if (!group.duplicates.empty()) report_repeated_nodes(context, group, report);
  }
  check_names_against_hostnames(context, report);
  if (cluster.nodes.size() > 1) {
    const Setting& head = cluster.groups.front().record->head;
    if (head.value == "localhost" || head.value.starts_with("localhost,")) {
      report.error(head.value_span, stops_both,
                   "with `localhost` as the first node, Slurm takes the next node for a repeat of it",
                   "Use the machine's host name, or define `localhost` after another node.");
    }
  }
}

}  // namespace

extern const Rule duplicate_node_rule{
    .name = "duplicate-node",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A node is defined more than once.",
    .explanation =
        "A node may be in many partitions, but only one NodeName line may define it. Slurm also finds a node "
        "by its NodeHostname, and takes every name for the first node while that is a lone `localhost`, so "
        "those count as repeats too.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "NodeName=n[3-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n"
        "PartitionName=quick Nodes=n[3-4]\n",
    .check = check_duplicate_node,
};

}  // namespace confc::lint
