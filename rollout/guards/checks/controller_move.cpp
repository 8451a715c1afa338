#include <fmt/format.h>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_controller_move(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const std::optional<Cluster>& before = facts.versions.before;
  if (!before || before->controllers.empty() || plan.after.controllers.empty()) return;
  const std::string& from = before->controllers.front().name;
  const std::string& to = plan.after.controllers.front().name;
  if (from == to) return;
  objections.refuse(
      fmt::format("the controller moves from {} to {}, which takes a person", from, to),
      fmt::format("1. Install slurmctld and the authentication key on {1}, without starting it.\n"
                  "2. Stop slurmctld on {0}.\n"
                  "3. Copy {2} from {0} to {1} with its owners, unless they share it.\n"
                  "4. Point --conf-server or the DNS records of configless hosts at {1}.\n"
                  "5. Within SlurmdTimeout, apply again with --allow-controller-down as well.",
                  from, to, before->config->value("StateSaveLocation")));
}

}  // namespace

extern const Guard controller_move_guard{
    .name = "controller-move",
    .override_flag = "--allow-controller-move",
    .override_help = "Make another host the primary controller",
    .check = check_controller_move,
};

}  // namespace confc::rollout
