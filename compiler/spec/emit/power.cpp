#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_set>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "compiler/spec/emit/emit.h"
#include "compiler/spec/emit/pairs.h"
#include "compiler/spec/read/values.h"

namespace confc::spec {
namespace {

constexpr const char* usual_wait = "300";
constexpr const char* flex_start_wait = "7200";

// Every node that is not made on demand.
std::vector<std::string> lasting_nodes(const Draft& draft) {
  std::vector<std::string> lasting;
  for (const Pairs& line : draft.nodes) {
    const SpecPair* state = find_pair(line, Scope::node, "State");
    const auto names = expand_hosts(line.front().value);
    if (!names || iequals(line.front().value, "DEFAULT")) continue;
    if (state == nullptr || !iequals(state->value, "CLOUD"))
      lasting.insert(lasting.end(), names->begin(), names->end());
  }
  return lasting;
}

std::vector<std::string> nodes_kept_on(const Emitting& from, const Draft& draft, bool has_cloud) {
  const auto& power = from.spec.power_saving;
  if (!power || !power->keep_on) return has_cloud ? lasting_nodes(draft) : std::vector<std::string>{};
  std::vector<std::string> kept = from.roster.expand(*power->keep_on, from.mistakes);
  for (const NodeSetSpec& set : from.spec.node_sets) {
    if (!set.cloud || from.roster.nodes_of(set).empty()) continue;
    std::copy_n(from.roster.nodes_of(set).begin(), set.cloud->static_count, std::back_inserter(kept));
  }
  return kept;
}

// Slurm gives up on a node after ResumeTimeout, and flex-start capacity is queued for.
void wait_for_flex_start(const Emitting& from, Draft& draft) {
  if (from.release < Release::v21_08 || find_pair(draft.settings, Scope::slurm, "ResumeTimeout") != nullptr)
    return;
  for (const NodeSetSpec& set : from.spec.node_sets) {
    if (!set.cloud || set.cloud->capacity != Capacity::flex_start) continue;
    const std::vector<std::string>& nodes = from.roster.nodes_of(set);
    const std::unordered_set<std::string> queued(nodes.begin(), nodes.end());
    for (Pairs& line : draft.partitions) {
      const SpecPair* list = find_pair(line, Scope::partition, "Nodes");
      if (list == nullptr) continue;
      const auto members = expand_hosts(list->value).value_or(std::vector<std::string>{});
      if (std::ranges::any_of(members,
                              [&](const auto& name) { return name == "ALL" || queued.contains(name); })) {
        add_default(line, Scope::partition, {"ResumeTimeout", flex_start_wait, set.cloud->place});
      }
    }
  }
}

}  // namespace

void emit_power_saving(const Emitting& from, Draft& draft) {
  const std::vector<NodeSetSpec>& sets = from.spec.node_sets;
  const bool has_cloud =
      std::ranges::any_of(sets, [](const NodeSetSpec& set) { return set.cloud.has_value(); });
  const auto dynamic = std::ranges::find_if(
      sets, [](const NodeSetSpec& set) { return set.cloud && set.cloud->dynamic_count > 0; });
  if (!from.spec.power_saving && dynamic == sets.end()) return;
  const Place place = from.spec.power_saving ? from.spec.power_saving->place : dynamic->cloud->place;
  for (const char* program : {"ResumeProgram", "SuspendProgram"}) {
    if (find_pair(draft.settings, Scope::slurm, program) != nullptr || from.spec.gaps.power_saving) continue;
    from.mistakes.add(place, "dynamic nodes need programs that make and delete them",
                      "Add power_saving, with resume_program and suspend_program.");
  }

  add_default(draft.settings, Scope::slurm, {"SuspendTime", usual_wait, place});
  if (has_cloud) {
    wait_for_flex_start(from, draft);
    add_default(draft.settings, Scope::slurm, {"ResumeTimeout", usual_wait, place});
    add_default(draft.settings, Scope::slurm, {"SuspendTimeout", usual_wait, place});
  }
  const auto kept = nodes_kept_on(from, draft, has_cloud);
  if (!kept.empty()) add_items(draft.settings, Scope::slurm, {"SuspendExcNodes", fold_host_set(kept), place});
}

}  // namespace confc::spec
