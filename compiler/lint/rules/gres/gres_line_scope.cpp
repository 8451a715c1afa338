#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/gres.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/gres.h"

namespace confc::lint {
namespace {

void check_line_for_all_nodes(const Context& context, const GresLine& line, Report& report) {
  std::vector<NodeId> without;
  for (const NodeGres& kind : context.cluster.gres().kinds) {
    if (std::ranges::count(kind.declared, line.name, &GresItem::name) > 0) continue;
    without.insert(without.end(), kind.nodes.begin(), kind.nodes.end());
  }
  if (without.empty() || without.size() == context.cluster.nodes.size()) return;
  Finding& finding =
      report.note(line.record->head.span(),
                  fmt::format("this line also applies to {}, where slurmd will stop if `{}` is missing",
                              name_list(context.cluster, without), line.files.front()),
                  "Begin it with the NodeName of the nodes that have the device.");
  if (context.cluster.flags.configless) finding.severity = Severity::warning;
}

void check_gres_line_scope(const Context& context, Report& report) {
  if (!gres_is_read(context) || !nodes_are_known(context)) return;
  const std::vector<Stops> readers = gres_line_stops(context);
  std::set<std::string_view> checked;
  for (std::size_t index = 0; index < readers.size(); ++index) {
    const GresLine& line = context.cluster.gres().lines[index];
    const Setting& head = line.record->head;
    if (head.name != "NodeName") {
      if (!line.files.empty() && !is_shared_gres(line.name) && checked.insert(line.name).second)
        check_line_for_all_nodes(context, line, report);
    } else if (!readers[index].slurmd && !has_dynamic_nodes(context) && count_hosts(head.value)) {
      report.note(head.value_span,
                  fmt::format("`{}` matches no node of slurm.conf, so this line is unused", head.value),
                  "Name the nodes as their NodeName lines do, or remove the line.");
    }
  }
}

}  // namespace

extern const Rule gres_line_scope_rule{
    .name = "gres-line-scope",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A line of gres.conf applies to the wrong nodes.",
    .explanation =
        "A line without NodeName applies to every node that has this gres.conf, and slurmd stops where the "
        "line's File does not exist. That is a warning when the controller serves the file to all nodes, and "
        "otherwise a note. A line whose NodeName matches no node does nothing.",
    .bad =
        "SlurmctldParameters=enable_configless\n"
        "GresTypes=gpu\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .good =
        "SlurmctldParameters=enable_configless\n"
        "GresTypes=gpu\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "NodeName=g[1-2] RealMemory=64000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "NodeName=g[1-2] Name=gpu File=/dev/nvidia[0-1]\n",
    .check = check_gres_line_scope,
};

}  // namespace confc::lint
