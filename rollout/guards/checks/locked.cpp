#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_locked(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  Tally held;
  for (const HostFacts& host : facts.hosts) {
    if (host.holder.empty()) continue;
    // The name of the lock file, at the end, differs from host to host.
    const bool head = host.name == facts.site.head;
    held.add(host.name, "locked by " + (head ? host.holder : host.holder.substr(0, host.holder.rfind(" ("))));
  }
  const std::string& drainer = facts.host(facts.site.head)->drainer;
  if (!drainer.empty() && plan.find<Drain>() != nullptr) {
    objections.refuse("a drain is under way already: " + drainer, "Wait for it, or end it with Ctrl-C.");
  } else if (!drainer.empty() && !plan.waves.empty()) {
    objections.warn("a drain is under way: " + drainer,
                    "What it has closed stays closed. Its changes will be made on top of these.");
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
