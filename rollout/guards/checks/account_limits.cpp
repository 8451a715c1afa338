#include <algorithm>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_account_limits(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!plan.accounts.edit) return;
  if (!facts.accounts.budgets) {
    objections.refuse(
        "cannot tell whether a running job has used up its GrpTRESMins, GrpWall or MaxTRESMins: " +
        facts.accounts.budgets.error().cause);
  }
  if (facts.slurm && facts.slurm->hides_jobs) {
    objections.refuse("PrivateData hides other users' jobs, which a change of their accounts may end",
                      "Log in as root, or pass --sudo.");
  }
  std::vector<std::string> ids;
  for (const JobRisk& risk : plan.accounts.ended) ids.push_back(risk.job.shown_id);
  if (ids.empty()) return;
  const bool by_budget = std::ranges::any_of(plan.accounts.ended, [](const JobRisk& risk) {
    return risk.why.starts_with("Grp") || risk.why.starts_with("Max");
  });
  objections.refuse(
      "the new accounts or reservations would end " + listed_jobs(std::move(ids)),
      by_budget
          ? "Wait for them, or add `safe` to AccountingStorageEnforce first, which lets running jobs finish."
          : "Wait for them, or make the change in two steps.");
}

}  // namespace

extern const Guard account_limits_guard{
    .name = "account-limits",
    .override_flag = allow_job_loss,
    .override_help = "Make a change that ends jobs, or may",
    .check = check_account_limits,
};

}  // namespace confc::rollout
