#include <fmt/format.h>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

constexpr std::array versioned_daemons{slurmctld, slurmd};

// The program that a restart would run: the one that the unit started, which need not be the one on PATH.
std::string program_of(const HostFacts& host, Daemon daemon) {
  const std::string& command = host.services[daemon].command;
  const std::string program = command.substr(0, command.find(' '));
  const bool plausible = program.starts_with('/') && file_name_of(program).starts_with(daemon_names[daemon]);
  return plausible ? program : std::string(daemon_names[daemon]);
}

std::vector<Op> ask_versions(const Facts& /*facts*/, const Intent& /*intent*/, const HostFacts& host) {
  std::vector<Op> ops;
  for (const Daemon daemon : versioned_daemons) {
    if (host.services[daemon].running) ops.push_back(attempt({program_of(host, daemon), "-V"}));
  }
  return ops;
}

// A standby controller tells nothing, but must run what the active one does.
std::string_view running_version(const Snapshot& live, const HostFacts& host, Daemon daemon) {
  if (daemon == slurmctld) return live.settings.value("SLURM_VERSION");
  const LiveNode* node = host.nodes.empty() ? nullptr : live.node(host.nodes.front());
  return node == nullptr || !node->responding() ? std::string_view() : node->version;
}

void check_upgrade(const Facts& facts, const Plan& plan, Objections& objections) {
  if (!facts.slurm) return;
  const std::set<Task> stopped = plan.stopped();
  const bool all_start_anew = plan.find<Reconfigure>() != nullptr && plan.after.release() >= Release::v23_11;
  Tally changed;
  for (const HostFacts& host : facts.hosts) {
    const std::span<const Answer> answers = host.answers("upgrade");
    std::size_t next = 0;
    for (const Daemon daemon : versioned_daemons) {
      if (!host.services[daemon].running || next == answers.size()) continue;
      const Answer& answer = answers[next++];
      if (!all_start_anew && !stopped.contains({host.name, host.services[daemon].unit})) continue;
      const std::string_view running = running_version(*facts.slurm, host, daemon);
      const auto words = split(answer.text, " \n");
      if (answer.status != 0 || words.empty()) {
        // Only a full path is sure to be what the unit runs.
        if (!program_of(host, daemon).starts_with('/')) continue;
        changed.add(host.name,
                    fmt::format("the {} on disk does not run: {}", daemon_names[daemon], gist(answer)));
      } else if (!running.empty() && words.back() != running) {
        changed.add(host.name, printable(fmt::format("{} {} runs, but {} is on disk and would take its place",
                                                     daemon_names[daemon], running, words.back())));
      }
    }
  }
  for (const std::string& line : changed.lines()) {
    objections.refuse(line, "Finish the upgrade first, slurmdbd before slurmctld before slurmd, or undo it.");
  }
}

}  // namespace

extern const Guard upgrade_guard{
    .name = "upgrade",
    .override_flag = "--allow-upgrade",
    .override_help = "Start another version of Slurm than the one that runs",
    .asks_slurm = true,
    .check = check_upgrade,
    .probe = ask_versions,
};

}  // namespace confc::rollout
