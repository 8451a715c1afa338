#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_node_address_count(const Context& context, Report& report) {
  for (const NodeGroup& group : context.cluster.groups) {
    const std::size_t names = group.nodes.size() + group.duplicates.size();
    for (const std::string_view key : {"NodeHostname", "NodeAddr", "BcastAddr", "Port"}) {
      const Setting* setting = group.settings.find(key);
      if (setting == nullptr || names == 0) continue;
      const bool bare_ports = key == "Port" && !setting->value.starts_with('[');
      const auto count = count_hosts(bare_ports ? fmt::format("[{}]", setting->value) : setting->value);
      const bool may_be_empty = key == "BcastAddr" || key == "Port";
      if (!count || *count == names || *count == 1 || (*count == 0 && may_be_empty)) continue;

      std::string message =
          fmt::format("{} gives {} for {}", key, counted(*count, "value"), counted(names, "node"));
      std::string remedy = "Give one for each node, in the order of the names.";
      // Before 24.11, Slurm checks the length of NodeHostname only where it stands in for a missing NodeAddr.
      if (key == "NodeHostname" && group.settings.find("NodeAddr") && context.release < Release::v24_11) {
        report.warning(setting->value_span, std::move(message), std::move(remedy));
      } else {
        report.error(setting->value_span, stops_both, std::move(message), std::move(remedy));
        break;
      }
    }
  }
}

}  // namespace

extern const Rule node_address_count_rule{
    .name = "node-address-count",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A NodeName line has the wrong number of addresses, host names or ports.",
    .explanation =
        "NodeAddr, NodeHostname, BcastAddr and Port are paired with the node names in order. Each must have "
        "as many entries as there are names, or a single one for all of them.",
    .bad = "NodeName=n[1-4] NodeAddr=192.0.2.[1-3] RealMemory=16000\n",
    .good = "NodeName=n[1-4] NodeAddr=192.0.2.[1-4] RealMemory=16000\n",
    .check = check_node_address_count,
};

}  // namespace confc::lint
