#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_slurmdbd_host(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  for (const SlurmdbdHost& host : facts.slurmdbd.hosts) {
    if (host.problem.empty()) continue;
    std::string message =
        printable(fmt::format("slurmdbd.conf cannot be brought in line on {}: {}", host.name, host.problem));
    if (plan.method == Method::accounts_only) {
      objections.warn(std::move(message), "The run leaves it as it is.");
    } else {
      objections.refuse(std::move(message),
                        "Mend that, or keep slurmdbd.conf out of the folder to leave it to another tool.");
    }
  }
}

}  // namespace

extern const Guard slurmdbd_host_guard{
    .name = "slurmdbd-host",
    .override_flag = "--allow-stale-slurmdbd",
    .override_help = "Go ahead without a slurmdbd.conf that cannot be read on its host",
    .check = check_slurmdbd_host,
};

}  // namespace confc::rollout
