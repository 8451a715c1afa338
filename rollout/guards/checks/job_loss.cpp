#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

std::string way_out(const Plan& plan) {
  std::string text = plan.intent.options.drain || !std::ranges::all_of(plan.at_risk, &JobRisk::can_drain)
                         ? "Draining is not enough: cancel or change the pending jobs that cannot run first."
                         : "Pass --drain to wait for them.";
  if (!plan.hazards.removed_partitions.empty()) {
    text += fmt::format(
        " Or keep {} with State=INACTIVE Hidden=YES for now, and remove it MinJobAge after the jobs that "
        "name it have ended.",
        fmt::join(plan.hazards.removed_partitions, " and "));
  }
  return text;
}

// Whether the only hazard is a lower MaxJobCount, and the saved state is too small to reach it.
bool saved_jobs_fit(const FleetFacts& facts, const Hazards& hazards) {
  return hazards.job_capacity && hazards.describe().size() == 1 && facts.most_saved_jobs &&
         *facts.most_saved_jobs <= *hazards.job_capacity;
}

void check_job_loss(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (plan.hazards.empty()) return;
  if (!facts.slurm) {
    if (saved_jobs_fit(facts, plan.hazards)) return;
    objections.refuse(
        "the queue was not read, and the change may end jobs: " + join(plan.hazards.describe(), "; "),
        "Make sure that no job is in the way.");
    return;
  }
  if (facts.slurm->hides_jobs) {
    objections.refuse("PrivateData hides other users' jobs, and the change may end jobs: " +
                          join(plan.hazards.describe(), "; "),
                      "Log in as root, or pass --sudo.");
  }
  std::vector<std::string> ids;
  for (const JobRisk& risk : plan.at_risk) {
    if (!plan.intent.options.drain || !risk.can_drain) ids.push_back(risk.job.shown_id);
  }
  if (ids.empty()) return;
  objections.refuse("the change would end " + listed_jobs(std::move(ids)), way_out(plan));
}

}  // namespace

extern const Guard job_loss_guard{
    .name = "job-loss",
    .override_flag = allow_job_loss,
    .override_help = "Make a change that ends jobs, or may",
    .check = check_job_loss,
};

}  // namespace confc::rollout
