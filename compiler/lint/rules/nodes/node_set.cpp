#include <map>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

void report_empty_node_set(const Context& context, const NodeSet& set, Report& report) {
  const Setting* feature = set.record->settings.find("Feature");
  if (feature == nullptr) {
    if (set.record->settings.find("Nodes") != nullptr) return;
    report.warning(set.record->head.value_span, fmt::format("NodeSet `{}` is empty", set.name),
                   "Give it Nodes or Feature.");
    return;
  }
  if (has_dynamic_nodes(context) || context.config.slurm.settings.find("NodeFeaturesPlugins") != nullptr)
    return;
  report.warning(
      feature->value_span,
      fmt::format("no node has the feature `{}`, so NodeSet `{}` is empty", feature->value, set.name),
      "Name one feature, spelt as on the NodeName lines.");
}

void check_node_set(const Context& context, Report& report) {
  std::map<std::string_view, const NodeSet*> seen;
  const bool nodes_known = nodes_are_known(context);
  for (const NodeSet& set : context.cluster.node_sets) {
    const Span span = set.record->head.value_span;
    if (context.cluster.find_node(set.name)) {
      Finding& finding = report.warning(span, fmt::format("NodeSet `{}` has the name of a node", set.name),
                                        "Rename the set.");
      if (context.release >= Release::v24_11) {
        make_error(finding, stops_both).accepted_by(ReleaseSet::before(Release::v24_11));
      }
    } else if (const auto [first, is_new] = seen.emplace(set.name, &set); !is_new) {
      report
          .warning(span, fmt::format("NodeSet `{}` is already defined, so this line is ignored", set.name),
                   "Join the two lines, or rename one.")
          .with_related(first->second->record->head.value_span, "The first definition");
    } else if (set.nodes.empty() && set.undefined_nodes.empty() && !set.record->damaged && nodes_known) {
      report_empty_node_set(context, set, report);
    }
  }
}

}  // namespace

extern const Rule node_set_rule{
    .name = "node-set",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A NodeSet is hidden by another name, or selects no node.",
    .explanation =
        "A NodeSet shares its names with nodes: from 24.11 a clash stops the daemons, and before that the "
        "set hides the node. Of two sets with one name only the first counts. Features are matched exactly, "
        "letter case included.",
    .bad =
        "NodeName=n[1-4] RealMemory=16000\n"
        "NodeSet=n1 Nodes=n[2-3]\n",
    .good =
        "NodeName=n[1-4] RealMemory=16000 Features=ib\n"
        "NodeSet=fast Feature=ib\n",
    .check = check_node_set,
};

}  // namespace confc::lint
