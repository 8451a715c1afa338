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

void check_job_loss(const Facts& facts, const Plan& plan, Objections& objections) {
  if (plan.hazards.empty()) return;
  if (!facts.slurm) {
    objections.refuse(
        "the queue was not read, and the change may end jobs: " + join(plan.hazards.describe(), "; "),
        "Make sure that no job is in the way.");
    return;
  }
  std::vector<std::string> ids;
  for (const JobRisk& risk : plan.at_risk) {
    if (!plan.intent.options.drain || !risk.can_drain) ids.push_back(risk.job.shown_id);
  }
  if (ids.empty()) return;
  const std::string count = ids.size() == 1 ? "job" : counted(ids.size(), "job") + ":";
  if (ids.size() > 10) {
    ids.resize(10);
    ids.emplace_back("...");
  }
  objections.refuse(fmt::format("the change would end {} {}", count, join(ids, ", ")), way_out(plan));
}

}  // namespace

extern const Guard job_loss_guard{
    .name = "job-loss",
    .override_flag = allow_job_loss,
    .override_help = "Make a change that ends jobs, or may",
    .check = check_job_loss,
};

}  // namespace confc::rollout
