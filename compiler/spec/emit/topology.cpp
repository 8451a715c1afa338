#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/emit/emit.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

struct GroupKind {
  std::vector<Group> TopologySpec::* groups;
  const char* key;
  const char* plugin;
};

constexpr std::array group_kinds{GroupKind{&TopologySpec::switches, "SwitchName", "topology/tree"},
                                 GroupKind{&TopologySpec::blocks, "BlockName", "topology/block"},
                                 GroupKind{&TopologySpec::rings, "RingName", "topology/ring"}};

void check_child_switches(const TopologySpec& topology, Mistakes& mistakes) {
  std::vector<std::string_view> names;
  for (const Group& group : topology.switches) names.push_back(group.name.text);
  for (const Pairs& line : topology.lines) names.push_back(line.front().value);
  std::ranges::sort(names);
  for (const Group& group : topology.switches) {
    const SpecPair* children = find_pair(group.settings, Scope::switch_line, "Switches");
    if (children == nullptr) continue;
    for (const std::string& child : expand_hosts(children->value).value_or(std::vector<std::string>{})) {
      if (std::ranges::binary_search(names, std::string_view(child))) continue;
      mistakes.add(children->place, fmt::format("no switch is named `{}`", printable(child)),
                   suggestion(child, names, "Define it under switches."));
      break;
    }
  }
}

}  // namespace

void emit_topology(const Emitting& from, Draft& draft) {
  if (!from.spec.topology) return;
  const TopologySpec& topology = *from.spec.topology;
  if (!from.spec.gaps.switches) check_child_switches(topology, from.mistakes);
  Verbatim file{topology.settings};
  for (const GroupKind& kind : group_kinds) {
    const std::vector<Group>& groups = topology.*kind.groups;
    if (groups.empty()) continue;
    if (!file.lines.empty()) {
      from.mistakes.add(groups.front().name.place,
                        "topology.conf holds switches, blocks or rings, but not several",
                        "Keep one kind. From Slurm 25.05, `yaml` can describe several topologies.");
    }
    add_default(draft.settings, Scope::slurm, {"TopologyPlugin", kind.plugin, groups.front().name.place});
    for (const Group& group : groups) {
      file.lines.push_back(group_line(from, kind.key, group));
    }
  }
  file.lines.insert(file.lines.end(), topology.lines.begin(), topology.lines.end());
  if (!topology.yaml || !file.lines.empty() || !file.settings.empty()) draft.topology = std::move(file);
  draft.topology_yaml = topology.yaml;
}

}  // namespace confc::spec
