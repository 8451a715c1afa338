#include "rollout/plan/proof.h"

#include <algorithm>
#include <array>

#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

std::set<std::string> changed_scripts(const FleetFacts& facts, const Plan& plan) {
  constexpr std::array<std::string_view, 4> keys{"Prolog", "Epilog", "PrologSlurmctld", "EpilogSlurmctld"};
  std::set<std::string> changed;
  for (const diff::Change& change : plan.changes) {
    const std::string key =
        change.area == diff::Change::Area::file
            ? facts.versions.use_of(change.subject).value_or(workspace::FileUse{}).named_by
            : change.subject;
    if (std::ranges::count(keys, key) != 0 && !plan.after.config->value(key).empty()) changed.insert(key);
  }
  return changed;
}

// The nodes that never hold two jobs.
std::vector<bool> exclusive_nodes(const Cluster& cluster) {
  std::vector<bool> exclusive(cluster.nodes.size(), cluster.plugins.select == SelectPlugin::linear);
  for (const Partition& partition : cluster.partitions) {
    const std::string_view setting = partition.settings.text("Exclusive");
    if (partition.over_subscribe.mode != OverSubscribe::Mode::exclusive && !icontains(setting, "node") &&
        !icontains(setting, "topo"))
      continue;
    for (const NodeId node : partition.nodes) exclusive[node] = true;
  }
  return exclusive;
}

Prove common_part(const FleetFacts& facts, const Plan& plan) {
  const Config& config = *plan.after.config;
  const auto is_set = [&](std::string_view key) { return !config.value(key).empty(); };
  const auto is_on = [&](std::string_view key, std::string_view off) {
    return is_set(key) && !icontains(config.value(key), off);
  };
  return {.checks = plan.intent.options.fleet.proof,
          .changed_scripts = changed_scripts(facts, plan),
          .has_epilog = is_set("Epilog") || is_set("EpilogSlurmctld"),
          .preempts = is_on("PreemptType", "none") || icontains(config.value("PreemptMode"), "gang"),
          .holds_fewer_jobs =
              facts.versions.before &&
              config.number("MaxJobCount") < facts.versions.before->config->number("MaxJobCount")};
}

}  // namespace

std::vector<Prove> plan_proofs(const FleetFacts& facts, const Plan& plan) {
  if (!plan.intent.options.prove || !facts.site.asked_slurm) return {};
  std::vector<Prove> proofs(plan.last_wave + 1, common_part(facts, plan));
  const std::vector<bool> exclusive = exclusive_nodes(plan.after);
  const bool has_prolog = !plan.after.config->value("Prolog").empty();
  const bool prolog_matters =
      proofs.front().changed_scripts.contains("Prolog") || !proofs.front().checks.empty();
  const bool all_are_concerned = plan.last_wave == 0 && plan.changes_controller();
  for (const HostPlan& host : plan.hosts) {
    if (!host.reached() || !host.daemons[slurmd].should_run || !(all_are_concerned || host.is_changed()))
      continue;
    for (const std::string& name : host.nodes) {
      const auto id = plan.after.find_node(name);
      // A prolog that takes the node for its job's own may clear it of everything else.
      const bool may_intrude = !has_prolog || (prolog_matters && id && !exclusive[*id]);
      proofs[host.wave].kinds[host.kind].push_back({name, host.name, may_intrude});
    }
  }
  return proofs;
}

std::optional<Prove> plan_control(const FleetFacts& facts, const std::vector<Prove>& proofs) {
  if (!facts.slurm || proofs.empty()) return std::nullopt;
  Prove control = proofs.front();
  control.on_old_files = true;
  for (const Prove& proof : proofs) control.kinds.insert(proof.kinds.begin(), proof.kinds.end());
  std::erase_if(control.kinds, [&](const auto& kind) {
    return std::ranges::any_of(kind.second, [&](const ProofNode& each) {
      const LiveNode* node = facts.slurm->node(each.name);
      return node == nullptr || (!node->state.busy && !node->state.drain && !node->down());
    });
  });
  return control.kinds.empty() ? std::nullopt : std::optional(control);
}

}  // namespace confc::rollout
