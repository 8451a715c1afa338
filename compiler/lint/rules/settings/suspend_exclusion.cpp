#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"
#include "compiler/schema/describe.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

// The items between the commas that stand outside brackets.
std::vector<std::string_view> outer_items(std::string_view list) {
  std::vector<std::string_view> items;
  std::size_t begin = 0;
  bool inside = false;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    if (at < list.size() && (list[at] == '[' || list[at] == ']')) inside = list[at] == '[';
    if (at < list.size() && (inside || list[at] != ',')) continue;
    if (at > begin) items.push_back(list.substr(begin, at - begin));
    begin = at + 1;
  }
  return items;
}

void check_excluded_nodes(const Context& context, const Setting& setting, Report& report) {
  const Cluster& cluster = context.cluster;
  std::vector<std::string> lists;
  for (const std::string_view item : outer_items(setting.value))
    lists.emplace_back(item.substr(0, item.find(':')));
  auto names = expand_hosts(join(lists));
  if (!names) {
    Finding& finding =
        report.warning(setting.value_span, "`SuspendExcNodes` is not a host list: " + names.error().cause,
                       "Write it as `n[1-4]`, or `n[1-4]:2` to keep two of them on.");
    // From 24.05 the controller crashes on such a list, once it sets power saving up.
    const Settings& top = context.config.slurm.settings;
    const bool is_read = context.release >= Release::v26_05 ||
                         (top.find("SuspendTime") != nullptr && top.find("SuspendProgram") != nullptr &&
                          top.find("ResumeProgram") != nullptr);
    if (context.release >= Release::v24_05 && is_read && setting.value.find('[') != std::string::npos) {
      finding.severity = Severity::error;
      finding.stops = stops_slurmctld;
    }
    return;
  }
  const bool takes_sets = context.release >= Release::v24_05;
  std::erase_if(*names, [&](const std::string& name) {
    return cluster.find_node(name) ||
           (takes_sets && (name == "ALL" || std::ranges::count(cluster.node_sets, name, &NodeSet::name) > 0));
  });
  if (names->empty()) return;
  report.warning(setting.value_span,
                 fmt::format("`SuspendExcNodes` lists `{}`, which no NodeName defines",
                             fold_host_set(std::move(*names)).substr(0, 200)),
                 "Correct the name, or delete it.");
}

void check_excluded_states(const Context& context, const Setting& setting, Report& report) {
  static constexpr std::array<std::string_view, 12> states{
      "CLOUD", "DOWN",        "DRAIN",       "DYNAMIC_FUTURE", "DYNAMIC_NORM", "EXTERNAL",
      "FAIL",  "INVALID_REG", "MAINTENANCE", "NOT_RESPONDING", "PLANNED",      "RESERVED"};
  for (const std::string_view word : split(setting.value)) {
    if (std::ranges::any_of(states, [&](std::string_view state) {
          return istarts_with(state, word) || istarts_with(word, state);
        }))
      continue;
    report.warning(item_span(context.config, setting, word),
                   fmt::format("`{}` is not a state that can keep a node on", word.substr(0, 80)),
                   fmt::format("Write {}.", either_of(states)));
  }
}

void check_suspend_exclusion(const Context& context, Report& report) {
  const TopLevel top(context);
  if (const Setting* states = top.find("SuspendExcStates")) check_excluded_states(context, *states, report);
  if (context.config.slurm.incomplete) return;
  // Dynamic nodes are in no file.
  if (const Setting* nodes = top.find("SuspendExcNodes"); nodes != nullptr && top.lacks("MaxNodeCount"))
    check_excluded_nodes(context, *nodes, report);
  const Setting* partitions = top.find("SuspendExcParts");
  if (partitions == nullptr) return;
  for (const std::string_view name : split(partitions->value)) {
    if (context.cluster.find_partition(name) != nullptr) continue;
    report.warning(item_span(context.config, *partitions, name),
                   fmt::format("`SuspendExcParts` lists `{}`, which is not a partition", name.substr(0, 80)),
                   "Correct the name, or delete it.");
  }
}

}  // namespace

extern const Rule suspend_exclusion_rule{
    .name = "suspend-exclusion",
    .summary = "An exclusion from power saving names something that does not exist.",
    .explanation =
        "Slurm logs an error and passes over it, so the nodes that were meant to stay on may be powered "
        "down.",
    .bad =
        "NodeName=n[1-4]\n"
        "SuspendExcNodes=login1\n",
    .good =
        "NodeName=n[1-4]\n"
        "SuspendExcNodes=n[1-2]\n",
    .check = check_suspend_exclusion,
};

}  // namespace confc::lint
