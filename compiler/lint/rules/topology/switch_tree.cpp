#include <algorithm>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/topology.h"

namespace confc::lint {
namespace {

void check_switch(const Context& context, const TopologyUnit& unit, bool names_are_known, Report& report) {
  const Stops stops = readers_of(Scope::topology);
  const bool from_yaml = context.cluster.topology().from_yaml;
  if (!unit.node_list.empty() && !unit.child_list.empty()) {
    Finding& finding = report.warning(unit.child_span,
                                      fmt::format("switch `{}` has both nodes and child switches", unit.name),
                                      "Put its nodes on a leaf switch of their own.");
    if (!from_yaml) make_error(finding, stops);
  } else if (unit.lists_nothing && !unit.damaged && context.release < Release::v25_05) {
    report
        .error(unit.span, stops, fmt::format("switch `{}` has neither nodes nor child switches", unit.name),
               "Give it Nodes or Switches, or remove it.")
        .accepted_by(ReleaseSet::since(Release::v25_05));
  } else if (unit.child_span != unit.span && unit.node_span == unit.span && unit.child_list.empty() &&
             !from_yaml) {
    report.error(unit.child_span, stops,
                 fmt::format("switch `{}` has an empty list of child switches", unit.name),
                 "Name them, or remove the switch.");
  } else if (!unit.undefined_children.empty() && names_are_known) {
    const bool is_node = context.cluster.find_node(unit.undefined_children.front()).has_value();
    report.error(unit.child_span, stops,
                 fmt::format("switch `{}` lists {}, which is not defined", unit.name,
                             name_list(unit.undefined_children)),
                 is_node ? "That is a node: list it under Nodes."
                         : "Define that switch, or take it out of this list.");
  } else if (unit.name.size() > 64 && !from_yaml && context.release >= Release::v24_11) {
    report.error(unit.span, stops, "the name of this switch is longer than 64 characters", "Shorten it.")
        .accepted_by(ReleaseSet::before(Release::v24_11));
  }
}

// A switch of level -1 is in or above a cycle, so following such children always leads into one.
void check_switch_cycle(const std::vector<TopologyUnit>& units, Report& report) {
  const auto start = std::ranges::find(units, -1, &TopologyUnit::level);
  if (start == units.end()) return;
  std::set<const TopologyUnit*> visited;
  const TopologyUnit* unit = &*start;
  while (visited.insert(unit).second) {
    unit = &units[*std::ranges::find(unit->children, -1,
                                     [&](std::uint32_t child) { return units[child].level; })];
  }
  report.error(unit->child_span, readers_of(Scope::topology),
               fmt::format("switch `{}` lies below itself", unit->name),
               "List only the switches one level down, not those above or beside it.");
}

void check_switch_tree(const Context& context, Report& report) {
  for (const Topology& topology : context.cluster.topology().all) {
    if (topology.kind != Topology::Kind::tree || topology.units.empty()) continue;
    std::set<std::string_view> names;
    // A line that repeats a name may have been meant for the missing one.
    const bool names_are_known =
        (context.cluster.topology().from_yaml || !context.config.topology.incomplete) &&
        std::ranges::all_of(topology.units, [&](const TopologyUnit& unit) {
          return !unit.name.empty() && names.insert(unit.name).second;
        });
    for (const TopologyUnit& unit : topology.units) check_switch(context, unit, names_are_known, report);
    check_switch_cycle(topology.units, report);
  }
}

}  // namespace

extern const Rule switch_tree_rule{
    .name = "switch-tree",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The switches do not form a tree.",
    .explanation =
        "A switch has nodes or child switches, not both, and before 25.05 not neither. Every child must be "
        "defined, and no switch may lie below itself. From 24.11 a name has at most 64 characters.",
    .bad =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "SwitchName=leaf1 Nodes=n[1-4]\n"
        "SwitchName=spine Switches=leaf[1-2]\n",
    .good =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "--- topology.conf\n"
        "SwitchName=leaf1 Nodes=n[1-2]\n"
        "SwitchName=leaf2 Nodes=n[3-4]\n"
        "SwitchName=spine Switches=leaf[1-2]\n",
    .check = check_switch_tree,
};

}  // namespace confc::lint
