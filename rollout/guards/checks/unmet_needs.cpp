#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/needs/needs.h"

namespace confc::rollout {
namespace {

void check_needs(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (plan.method == Method::none) return;
  const UnmetNeeds unmet = unmet_needs(facts, plan);
  if (!unmet.standing.empty())
    objections.warn(join(unmet.standing.lines(), "\n"), "This change makes that no worse.");
  if (!unmet.blocking.empty()) {
    objections.refuse(join(unmet.blocking.lines(), "\n"),
                      "Mend that on the hosts, or ship the file with the configuration.");
  }
}

}  // namespace

extern const Guard unmet_needs_guard{
    .name = "needs",
    .override_flag = "--allow-unmet-needs",
    .override_help = "Name a program, plugin or folder that a host lacks",
    .asks_slurm = true,
    .check = check_needs,
    .probe = needs_question,
};

}  // namespace confc::rollout
