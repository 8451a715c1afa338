#include <string>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_reserved_node_name(const Context& context, Report& report) {
  for (const NodeGroup& group : context.cluster.groups) {
    const Setting& head = group.record->head;
    const bool is_all = iequals(head.value, "ALL");
    if (!is_all && !head.value.empty()) continue;
    const Release refused_since = is_all ? Release::v22_05 : Release::v21_08;
    std::string message =
        is_all ? fmt::format("`{}` cannot be the name of a node", head.value) : "NodeName is empty";
    std::string remedy = is_all ? "To set values for all later nodes, write `NodeName=DEFAULT`."
                                : "Name the nodes, or remove the line.";
    if (context.release >= refused_since) {
      report.error(head.value_span, stops_both, std::move(message), std::move(remedy))
          .accepted_by(ReleaseSet::before(refused_since));
    } else {
      report.warning(head.value_span, std::move(message), std::move(remedy));
    }
  }
}

}  // namespace

extern const Rule reserved_node_name_rule{
    .name = "reserved-node-name",
    .severity = Severity::error,
    .stage = Stage::values,
    .summary = "A node has a name that Slurm reserves.",
    .explanation = "`ALL` stands for every node, so no node may be called that. Nor may the name be empty.",
    .bad = "NodeName=ALL CPUs=8 RealMemory=16000\n",
    .good =
        "NodeName=DEFAULT CPUs=8 RealMemory=16000\n"
        "NodeName=n[1-4]\n",
    .check = check_reserved_node_name,
};

}  // namespace confc::lint
