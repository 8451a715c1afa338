#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_node_layout(const Context& context, Report& report) {
  const std::vector<NodeGroup>& groups = context.cluster.groups;
  for (const std::string_view key :
       {"CPUs", "Boards", "Sockets", "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore"}) {
    for (const Setting* setting : settings_in_use(groups, key)) {
      if (parse_number(setting->value, 16) != 0) continue;
      report.warning(setting->span(), fmt::format("{} cannot be 0; Slurm will use 1", key),
                     "`slurmd -C` on the node prints the right values.");
    }
  }

  NodeFindings findings;
  for (const NodeGroup& group : groups) {
    if (const std::uint64_t threads =
            std::uint64_t{group.sockets} * group.cores_per_socket * group.threads_per_core;
        threads > 0xFFFF) {
      findings.add(group.nodes, {.severity = Severity::warning,
                                 .span = group.record->head.value_span,
                                 .message = fmt::format(
                                     "the layout gives {} threads, and Slurm counts only to 65535", threads),
                                 .remedy = "CoresPerSocket and ThreadsPerCore are not totals for the node."});
    }
    const Setting* sockets = group.settings.find("Sockets");
    if (sockets != nullptr && group.settings.find("SocketsPerBoard") != nullptr) {
      Finding finding{.severity = Severity::warning,
                      .span = sockets->span(),
                      .message = "Sockets is ignored, because SocketsPerBoard is set too",
                      .remedy = "Keep one of the two."};
      if (is_own(*group.record, sockets) && group.settings.number("Sockets") == group.sockets) {
        finding.with_fix({"Remove Sockets", {remove_pair(context.config, sockets->span())}, true});
      }
      findings.add(group.nodes, std::move(finding));
    } else if (const std::uint64_t boards = group.settings.number("Boards").value_or(1);
               boards > group.sockets) {
      findings.add(group.nodes,
                   {.severity = Severity::warning,
                    .span = group.settings.find("Boards")->span(),
                    .message = fmt::format("{} cannot fill {} boards; Slurm will use 1 board",
                                           counted(group.sockets, "socket"), boards),
                    .remedy = "Sockets counts all boards together. Did you mean SocketsPerBoard?"});
    }
  }
  std::move(findings).report(context.cluster, report);
}

}  // namespace

extern const Rule node_layout_rule{
    .name = "node-layout",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A node's boards, sockets, cores or threads contradict each other.",
    .explanation =
        "Slurm logs an error and carries on with a layout of its own: a zero becomes 1, SocketsPerBoard wins "
        "over Sockets, and Boards is dropped when there are fewer sockets than boards.",
    .bad = "NodeName=n1 Sockets=2 SocketsPerBoard=4 RealMemory=16000\n",
    .good = "NodeName=n1 Boards=1 SocketsPerBoard=2 RealMemory=16000\n",
    .check = check_node_layout,
};

}  // namespace confc::lint
