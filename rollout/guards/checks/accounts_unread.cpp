#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_accounts_unread(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const std::string& problem = facts.accounts.problem;
  if (problem.empty()) return;
  const std::string message = "the accounts and reservations cannot be brought in line: " + problem;
  if (!facts.site.asked_slurm) return objections.warn(message, "The run leaves them as they are.");
  objections.refuse(message,
                    plan.method == Method::none
                        ? "Mend that first."
                        : "Mend that first, or let the files go out without them and apply again later.");
}

}  // namespace

extern const Guard accounts_unread_guard{
    .name = "accounts-unread",
    .override_flag = "--allow-accounting-down",
    .override_help = "Go ahead although slurmdbd does not answer",
    .check = check_accounts_unread,
};

}  // namespace confc::rollout
