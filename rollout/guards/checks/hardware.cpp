#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/result.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

// The least that the controller accepts of a node when it registers.
struct HardwareNeed {
  double memory = 0;
  std::uint64_t cpus = 0;
  bool efficiency_cores = false;  // they count among the CPUs

  bool exceeds(const HardwareNeed& old) const {
    return memory > old.memory || cpus > old.cpus || (old.efficiency_cores && !efficiency_cores);
  }
};

double memory_percent(const Cluster& cluster, NodeId node) {
  if (cluster.release() < Release::v21_08) return 100;
  if (const auto given = cluster.config->option("SlurmctldParameters", "node_reg_mem_percent"))
    return std::strtod(std::string(*given).c_str(), nullptr);
  return cluster.nodes[node].state == NodeState::cloud ? 90 : 100;
}

HardwareNeed need_of(const Cluster& cluster, const std::string& name) {
  const auto node = cluster.find_node(name);
  if (!node) return {};
  const NodeGroup& group = cluster.group_of(*node);
  if (cluster.flags.config_overrides) return {};
  return {.memory = static_cast<double>(group.real_memory) * memory_percent(cluster, *node) / 100,
          .cpus = std::max<std::uint64_t>(
              group.cpus, std::uint64_t{group.sockets} * group.cores_per_socket * group.threads_per_core),
          .efficiency_cores = cluster.config->option("SlurmdParameters", "allow_ecores") ||
                              icontains(group.settings.text("Parameters"), "allow_ecores")};
}

// `slurmd -C` reads no slurm.conf, so it leaves out the efficiency cores even under allow_ecores.
std::vector<Op> ask_hardware(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  if (host.nodes.empty()) return {};
  std::vector<Op> ops{attempt({program_of(host, slurmd), "-C"})};
  if (std::ranges::any_of(host.nodes, [&](const std::string& name) {
        return need_of(facts.versions.after, name).efficiency_cores;
      })) {
    ops.push_back(attempt({"getconf", "_NPROCESSORS_ONLN"}));
  }
  return ops;
}

// What the controller would hold against the node; empty for nothing.
Result<std::string> shortfall(const HardwareNeed& need, const NodeGroup& group,
                              std::span<const Answer> answers) {
  if (answers.empty()) return fail("it was not asked");
  ScontrolRecord found;
  for (const std::string_view line : split(answers[0].text, "\n")) {
    if (line.starts_with("NodeName=")) found = ScontrolRecord(line);
  }
  const auto memory = found.number("RealMemory");
  auto cpus = found.number("CPUs");
  if (answers[0].status != 0 || !memory || !cpus) return fail(useless("slurmd -C", answers[0]));
  if (static_cast<double>(*memory) < need.memory)
    return fmt::format("RealMemory={} is more than the {} MB that slurmd finds", group.real_memory, *memory);
  if (*cpus < need.cpus && need.efficiency_cores) {
    cpus = parse_decimal(trim(answers[1].text));
    if (answers[1].status != 0 || !cpus) return fail(useless("getconf", answers[1]));
  }
  if (*cpus < need.cpus)
    return fmt::format("{} CPUs are more than the {} that slurmd finds", need.cpus, *cpus);
  return {};
}

void check_hardware(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (plan.method == Method::none || plan.method == Method::accounts_only) return;
  const Versions& versions = facts.versions;
  Tally worse;
  Tally unknown;
  Tally already;
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    if (!plan.hosts[i].daemons[slurmd].should_run) continue;
    for (const std::string& name : plan.hosts[i].nodes) {
      const HardwareNeed need = need_of(plan.after, name);
      if (need.cpus == 0) continue;
      const NodeGroup& group = plan.after.group_of(*plan.after.find_node(name));
      const auto lack = shortfall(need, group, facts.hosts[i].answers("hardware"));
      // A node that is out of use for a failed part must not hold up the rest.
      if (lack && !lack->empty()) (is_out_of_use(facts, name) ? already : worse).add(name, *lack);
      if (lack || is_out_of_use(facts, name)) continue;
      if (!versions.before || versions.before_is_guess || need.exceeds(need_of(*versions.before, name)))
        unknown.add(name, "cannot tell whether it has the new memory and CPUs: " + lack.error().cause);
    }
  }
  for (const std::string& line : worse.lines()) {
    objections.refuse(line, "Slurm would drain these nodes. `slurmd -C` on one prints what it has.");
  }
  for (const std::string& line : unknown.lines())
    objections.refuse(line, "Mend that, or name the folder of Slurm's programs with --slurm-path.");
  for (const std::string& line : already.lines()) objections.warn(line + ", so it stays out of use");
}

}  // namespace

extern const Guard hardware_guard{
    .name = "hardware",
    .override_flag = "--allow-missing-hardware",
    .override_help = "Configure more memory or CPUs than a host has",
    .asks_slurm = true,
    .check = check_hardware,
    .probe = ask_hardware,
};

}  // namespace confc::rollout
