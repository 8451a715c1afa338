#include <algorithm>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

std::uint64_t hardware_number(const ScontrolRecord& hardware, std::string_view key) {
  return parse_decimal(hardware.field(key)).value_or(0);
}

// What the controller would hold against the node when it registers; empty for nothing.
std::string shortfall(const Cluster& cluster, NodeId node, const ScontrolRecord& hardware) {
  if (cluster.config->option("SlurmdParameters", "config_overrides")) return {};
  const NodeGroup& group = cluster.group_of(node);
  const auto tolerance = cluster.config->option("SlurmctldParameters", "node_reg_mem_percent");
  const std::uint64_t percent =
      std::min<std::uint64_t>(parse_decimal(tolerance.value_or("")).value_or(100), 100);
  const std::uint64_t memory = hardware_number(hardware, "RealMemory");
  if (memory != 0 && percent != 0 && memory * 100 / percent < group.real_memory) {
    return fmt::format("RealMemory={} is more than the {} MB that slurmd finds", group.real_memory, memory);
  }
  const std::uint64_t cpus = hardware_number(hardware, "CPUs");
  const std::uint64_t wanted = std::max<std::uint64_t>(
      group.cpus, std::uint64_t{group.sockets} * group.cores_per_socket * group.threads_per_core);
  if (cpus != 0 && cpus < wanted)
    return fmt::format("{} CPUs are more than the {} that slurmd finds", wanted, cpus);
  return {};
}

void check_hardware(const Facts& facts, const Plan& plan, Objections& objections) {
  if (plan.method == Method::none) return;
  Tally worse;
  Tally already;
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    if (!plan.hosts[i].daemons[slurmd].should_run) continue;
    for (const std::string& name : plan.hosts[i].nodes) {
      const auto node = plan.after.find_node(name);
      const std::string lack = node ? shortfall(plan.after, *node, facts.hosts[i].hardware) : "";
      const LiveNode* live = facts.slurm ? facts.slurm->node(name) : nullptr;
      // A node that is out of use for a failed part must not hold up the rest.
      if (!lack.empty())
        (live != nullptr && (live->rejected() || live->down()) ? already : worse).add(name, lack);
    }
  }
  for (const std::string& line : worse.lines()) {
    objections.refuse(line, "Slurm would drain these nodes. `slurmd -C` on one prints what it has.");
  }
  for (const std::string& line : already.lines()) objections.warn(line + ", so it stays out of use");
}

}  // namespace

extern const Guard hardware_guard{
    .name = "hardware",
    .override_flag = "--allow-missing-hardware",
    .override_help = "Configure more memory or CPUs than a host has",
    .asks_slurm = true,
    .check = check_hardware,
};

}  // namespace confc::rollout
