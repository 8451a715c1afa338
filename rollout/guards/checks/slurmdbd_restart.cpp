#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_slurmdbd_restart(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  for (const SlurmdbdHost& host : facts.slurmdbd.hosts) {
    if (!host.differs()) continue;
    const Service& service = host.service;
    const std::string fault = !service.problem.empty() ? service.problem
                              : service.stray          ? "its unit does not own the process"
                              : service.running && !service.load_fault.empty()
                                  ? "its unit is " + service.load_fault
                                  : "";
    if (!fault.empty()) {
      objections.refuse(printable(fmt::format("cannot restart slurmdbd on {}: {}", host.name, fault)),
                        "Name its unit with --slurmdbd-service.");
    } else if (!service.running && !service.failed) {
      objections.warn(
          printable(fmt::format("slurmdbd does not run on {}, and the run does not start it", host.name)));
    }
  }
  if (plan.intent.slurmdbd.lacks_new_password) {
    objections.warn("that run also changed StoragePass, which the journal does not keep",
                    "The host keeps the password that it has. Apply the files again to set the new one.");
  }
}

}  // namespace

extern const Guard slurmdbd_restart_guard{
    .name = "slurmdbd-restart",
    .check = check_slurmdbd_restart,
};

}  // namespace confc::rollout
