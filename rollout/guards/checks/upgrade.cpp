#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

constexpr std::array versioned_daemons{slurmctld, slurmd};

// `-V` prints "slurm 24.11.5", or "slurm-wlm 24.11.5" on Debian.
std::string_view version_in(const Answer& answer) {
  for (const std::string_view line : split(answer.text, "\n")) {
    const auto words = split(line, " ");
    if (answer.status == 0 && words.size() == 2 && words[0].starts_with("slurm") &&
        is_digit(words[1].front()))
      return words[1];
  }
  return {};
}

std::vector<Op> ask_versions(const FleetFacts& /*facts*/, const Intent& /*intent*/, const HostFacts& host) {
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

void check_upgrade(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!facts.slurm) return;
  const std::set<Task> stopped = plan.stopped();
  const bool all_start_anew = plan.find<Reconfigure>() != nullptr && plan.after.release() >= Release::v23_11;
  Tally changed;
  Tally unknown;
  for (const HostFacts& host : facts.hosts) {
    const std::span<const Answer> answers = host.answers("upgrade");
    std::size_t next = 0;
    for (const Daemon daemon : versioned_daemons) {
      if (!host.services[daemon].running || next == answers.size()) continue;
      const Answer& answer = answers[next++];
      if (!all_start_anew && !stopped.contains({host.name, host.services[daemon].unit})) continue;
      const std::string_view running = running_version(*facts.slurm, host, daemon);
      const std::string_view on_disk = version_in(answer);
      if (on_disk.empty() && !is_out_of_use(facts, host)) {
        unknown.add(host.name,
                    fmt::format("cannot tell which {} a restart would run: {}", daemon_names[daemon],
                                useless(printable(program_of(host, daemon)) + " -V", answer)));
      } else if (!on_disk.empty() && !running.empty() && on_disk != running) {
        changed.add(host.name, printable(fmt::format("{} {} runs, but {} is on disk and would take its place",
                                                     daemon_names[daemon], running, on_disk)));
      }
    }
  }
  for (const std::string& line : changed.lines()) {
    objections.refuse(line, "Finish the upgrade first, slurmdbd before slurmctld before slurmd, or undo it.");
  }
  for (const std::string& line : unknown.lines())
    objections.refuse(line, "Mend that, or name the folder of Slurm's programs with --slurm-path.");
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
