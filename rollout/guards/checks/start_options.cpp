#include "rollout/observe/start_options.h"

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_start_options(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    const DaemonPlan& daemon = plan.hosts[i].daemons[slurmctld];
    // A reconfigure that fails is undone by a restart.
    if (!daemon.starts() && daemon.refresh != Refresh::reload) continue;
    const std::string options = start_options(facts.hosts[i].services[slurmctld], slurmctld);
    const bool cleans = options.find('c') != std::string::npos;
    if (!cleans && options.find('i') == std::string::npos) continue;
    objections.refuse(
        printable(fmt::format("{}: the unit {} starts slurmctld with {}", plan.hosts[i].name, daemon.unit,
                              cleans ? "-c, which discards every job"
                                     : "-i, which discards whatever saved state it cannot read")),
        printable(fmt::format(
            "Take the option out; `systemctl cat {}` shows where it is set. That needs no restart.",
            daemon.unit)));
  }
}

}  // namespace

extern const Guard start_options_guard{
    .name = "start-options",
    .override_flag = "--allow-state-loss",
    .override_help = "Start a slurmctld whose unit passes -c or -i",
    .asks_slurm = true,
    .check = check_start_options,
};

}  // namespace confc::rollout
