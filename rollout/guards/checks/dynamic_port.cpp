#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

// Such a node registers and looks well, but the controller goes on calling the port that it saved.
void check_dynamic_port(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!facts.slurm || plan.after.release() <= Release::v22_05) return;
  auto port = parse_decimal(facts.slurm->settings.value("SlurmdPort"));
  if (!port && facts.versions.before) port = facts.versions.before->config->number("SlurmdPort");
  if (!port || *port == plan.after.config->number("SlurmdPort")) return;
  std::vector<std::string> names;
  for (const auto& [name, node] : facts.slurm->nodes) {
    if (node.state.dynamic) names.push_back(name);
  }
  if (names.empty()) return;
  objections.refuse(
      printable(fmt::format("the controller would go on calling the dynamic nodes {} on port {}",
                            fold_host_set(names), *port)),
      "Drain them, stop their slurmd and `scontrol delete` them first. They register anew afterwards.");
}

}  // namespace

extern const Guard dynamic_port_guard{
    .name = "dynamic-port",
    .override_flag = "--allow-stale-ports",
    .override_help = "Change SlurmdPort although there are dynamic nodes",
    .asks_slurm = true,
    .check = check_dynamic_port,
};

}  // namespace confc::rollout
