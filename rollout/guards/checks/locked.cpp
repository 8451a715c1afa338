#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_locked(const FleetFacts& facts, const Plan& /*plan*/, Objections& objections) {
  Tally held;
  for (const HostFacts& host : facts.hosts) {
    if (host.holder.empty()) continue;
    // The name of the lock file, at the end, differs from host to host.
    const bool head = host.name == facts.site.head;
    held.add(host.name, "locked by " + (head ? host.holder : host.holder.substr(0, host.holder.rfind(" ("))));
  }
  for (const std::string& line : held.lines()) {
    objections.refuse(line,
                      "Wait for that rollout. If its confc has died, the lock frees itself within a minute.");
  }
}

}  // namespace

extern const Guard locked_guard{
    .name = "locked",
    .check = check_locked,
};

}  // namespace confc::rollout
