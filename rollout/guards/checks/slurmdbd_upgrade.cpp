#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/questions.h"

namespace confc::rollout {
namespace {

void check_slurmdbd_upgrade(const FleetFacts& facts, const Plan& /*plan*/, Objections& objections) {
  for (const SlurmdbdHost& host : facts.slurmdbd.hosts) {
    if (!host.differs() || host.service.pid.empty()) continue;
    const Answer& running = host.running_version;
    const Answer& installed = host.installed_version;
    if (running.status == 0 && installed.status == 0 && running.text == installed.text) continue;
    objections.refuse(
        printable(running.status == 0 && installed.status == 0
                      ? fmt::format("on {}, slurmdbd {} runs, but {} would take its place", host.name,
                                    trim(running.text), trim(installed.text))
                      : fmt::format("cannot tell whether a restart on {} would upgrade slurmdbd: {}",
                                    host.name,
                                    useless("slurmdbd -V", running.status != 0 ? running : installed))),
        "A new release converts the database, which no rollback undoes. Back it up, and restart slurmdbd by "
        "hand.");
  }
}

}  // namespace

extern const Guard slurmdbd_upgrade_guard{
    .name = "slurmdbd-upgrade",
    .override_flag = "--allow-upgrade",
    .override_help = "Start another version of Slurm than the one that runs",
    .asks_slurm = true,
    .check = check_slurmdbd_upgrade,
};

}  // namespace confc::rollout
