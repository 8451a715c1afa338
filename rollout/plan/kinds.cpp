#include "rollout/plan/kinds.h"

#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace confc::rollout {
namespace {

// Memory is left out, since it differs from node to node where a site pastes what `slurmd -C` prints.
std::string hardware_of(const FleetFacts& facts, const std::string& name) {
  const LiveNode* live = facts.slurm ? facts.slurm->node(name) : nullptr;
  const std::string version = live != nullptr ? live->version : "";
  if (const auto id = facts.versions.after.find_node(name)) {
    const NodeGroup& group = facts.versions.after.group_of(*id);
    return fmt::format("{} {} {} {}", group.cpus, group.threads_per_core, group.settings.text("Gres"),
                       version);
  }
  return live != nullptr ? fmt::format("{} {} {}", live->cpus.value_or(0), live->gres, version) : "";
}

}  // namespace

void assign_kinds(const FleetFacts& facts, Plan& plan) {
  std::unordered_map<std::string_view, std::set<std::string_view>> edited_keys;
  for (const diff::Change& change : plan.changes) {
    for (const std::string& node : change.nodes) edited_keys[node].insert(change.subject);
  }
  std::unordered_map<std::string, std::size_t> kinds;
  for (HostPlan& host : plan.hosts) {
    std::string traits = fmt::format("{} {}", to_string(host.role), host.served);
    for (const std::string& node : host.nodes)
      traits += fmt::format("\n{} {}", hardware_of(facts, node), fmt::join(edited_keys[node], " "));
    host.kind = kinds.try_emplace(std::move(traits), kinds.size()).first->second;
  }
}

}  // namespace confc::rollout
