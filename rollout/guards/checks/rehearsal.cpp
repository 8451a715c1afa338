#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void object_to_death(const Rehearsal& rehearsal, const Plan& plan, Objections& objections) {
  const bool already = rehearsal.old_fault == rehearsal.why;
  const std::string message =
      fmt::format("slurmctld does not start on the new files{}. In the rehearsal it said:\n{}",
                  already ? ", nor on those that " + rehearsal.host + " has now" : "", rehearsal.why);
  // The mending of a prolog need not wait for that of a fault which it neither causes nor sets off.
  if (already && !plan.reloads_controller())
    return objections.warn(message, "Mend that before slurmctld next restarts.");
  objections.refuse(message,
                    already ? "Ship a mended file with this change, or mend it on the controller." : "");
}

void warn_of_side_effects(const Rehearsal& rehearsal, const Plan& plan, Objections& objections) {
  if (!rehearsal.doomed_anyway.empty() && plan.reloads_controller()) {
    std::vector<std::string> ids;
    for (const Casualty& job : rehearsal.doomed_anyway) ids.push_back(job.name);
    objections.warn("a restart of slurmctld, even on the old files, ends " + listed_jobs(std::move(ids)));
  }
  if (!rehearsal.new_errors.empty() && rehearsal.old_fault.empty()) {
    objections.warn(fmt::format("slurmctld logs {} under the new files",
                                counted(rehearsal.new_errors.size(), "new error")),
                    "They are listed above, under Rehearsal.");
  }
}

void check_rehearsal(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const Rehearsal& rehearsal = facts.rehearsal;
  if (plan.method == Method::none) return;
  if (rehearsal.outcome == Rehearsal::Outcome::died) object_to_death(rehearsal, plan, objections);
  if (rehearsal.outcome == Rehearsal::Outcome::held) warn_of_side_effects(rehearsal, plan, objections);
  if (rehearsal.outcome == Rehearsal::Outcome::failed) {
    objections.refuse(
        printable(fmt::format("the rehearsal could not be made on {}: {}", rehearsal.host, rehearsal.why)),
        "Mend that, or pass --no-rehearsal to go by the rules alone.");
  }
}

}  // namespace

extern const Guard rehearsal_guard{
    .name = "rehearsal",
    .override_flag = "--allow-failed-rehearsal",
    .override_help = "Go ahead although slurmctld did not start in the rehearsal",
    .asks_slurm = true,
    .check = check_rehearsal,
};

}  // namespace confc::rollout
