#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

// Whether the nodes have a port each. Lists of ports are taken to differ unless they are the same text.
bool ports_differ(const Cluster& cluster, NodeId a, NodeId b) {
  const std::string_view ports = cluster.group_of(a).settings.text("Port");
  if (cluster.nodes[a].group == cluster.nodes[b].group)
    return ports.find_first_of(",-") != std::string_view::npos;
  return ports != cluster.group_of(b).settings.text("Port");
}

// A list that is too short is reported by node-address-count.
bool pairs_with_names(const NodeGroup& group, const Setting& setting) {
  const std::size_t count = count_hosts(setting.value).value_or(0);
  return count == 1 || count == group.nodes.size();
}

void check_shared_address(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  std::unordered_map<std::string_view, NodeId> hostnames(cluster.nodes.size());
  std::unordered_map<std::string_view, NodeId> addresses(cluster.nodes.size());
  for (const NodeGroup& group : cluster.groups) {
    bool reported = false;
    for (const NodeId id : group.nodes) {
      const Node& node = cluster.nodes[id];
      const NodeId same_host = hostnames.try_emplace(node.hostname, id).first->second;
      // Until they boot, these nodes often have a stand-in address.
      const bool has_address = !is_placeholder(node.state);
      const NodeId same_address = has_address ? addresses.try_emplace(node.address, id).first->second : id;
      const bool by_host = same_host != id;
      const NodeId other = by_host ? same_host : same_address;
      if (other == id || reported) continue;
      reported = true;

      const Setting* setting = group.settings.find(by_host ? "NodeHostname" : "NodeAddr");
      if (setting == nullptr ? by_host : !pairs_with_names(group, *setting)) continue;
      const Span span = setting != nullptr ? setting->value_span : group.record->head.value_span;
      std::string message =
          fmt::format("`{}` has the same {} as `{}`, `{}`", node.name, by_host ? "host name" : "address",
                      cluster.nodes[other].name, by_host ? node.hostname : node.address);
      if (!ports_differ(cluster, id, other)) {
        report.warning(span, std::move(message), "Give each node its own.");
      } else if (by_host) {
        report.note(span, std::move(message), "This needs a Slurm built with `--enable-multiple-slurmd`.");
      }
    }
  }
}

}  // namespace

extern const Rule shared_address_rule{
    .name = "shared-address",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "Several nodes have the same host name or address.",
    .explanation =
        "Two nodes with one host name, or with one address and port, are one slurmd: only one of them can "
        "register. Several slurmd on one machine need a port each, and a Slurm built with "
        "`--enable-multiple-slurmd`.",
    .bad = "NodeName=n[1-2] NodeHostname=host1 RealMemory=16000\n",
    .good = "NodeName=n[1-2] NodeHostname=host[1-2] RealMemory=16000\n",
    .check = check_shared_address,
};

}  // namespace confc::lint
