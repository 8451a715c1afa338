#include <string>
#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_select_type(const Context& context, Report& report) {
  const TopLevel top(context);
  const std::string_view plugin = top.plugin("SelectType");
  const auto most_nodes = top.number("MaxNodeCount");
  const bool has_dynamic_nodes = most_nodes && (*most_nodes > 0 || context.release > Release::v22_05);
  if (has_dynamic_nodes && !plugin.empty() && plugin != "cons_tres") {
    report.error(top.where("MaxNodeCount"), stops_both, "`MaxNodeCount` needs `SelectType=select/cons_tres`",
                 "Set that, or delete `MaxNodeCount`.");
  }
  const std::string_view topology = top.plugin("TopologyPlugin");
  if (plugin == "linear" && topology == "tree" && context.release >= Release::v23_11) {
    const std::string remedy =
        "Use select/cons_tres, with `OverSubscribe=EXCLUSIVE` on partitions that hand out whole nodes.";
    const Span span = top.where("SelectType");
    Finding& finding =
        context.release == Release::v23_11
            ? report.warning(span, "from 24.05, select/linear cannot be used with topology/tree", remedy)
            : report.error(span, stops_both, "select/linear cannot be used with topology/tree", remedy);
    finding.accepted_by(
        ReleaseSet::before(context.release == Release::v23_11 ? Release::v23_11 : Release::v24_05));
  }
  if (topology == "3d_torus") {
    report.error(top.where("TopologyPlugin"), stops_slurmctld,
                 "topology/3d_torus needs a Slurm that was built for three dimensions",
                 "Use topology/tree, or delete the line.");
  }
}

}  // namespace

extern const Rule select_type_rule{
    .name = "select-type",
    .summary = "A setting needs another SelectType.",
    .explanation =
        "Dynamic nodes need select/cons_tres, and from 24.05 so does topology/tree. topology/3d_torus works "
        "only in a Slurm that was built for three-dimensional machines.",
    .bad =
        "SelectType=select/linear\n"
        "MaxNodeCount=64\n",
    .good =
        "SelectType=select/cons_tres\n"
        "MaxNodeCount=64\n",
    .check = check_select_type,
};

}  // namespace confc::lint
