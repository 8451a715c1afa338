#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/accounts/jobs.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_in_use(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const AccountsEdit& edit = facts.accounts.edit;
  if (!facts.slurm && !deleted_entries(edit.before, edit.after, facts.accounts.time).empty())
    return objections.refuse("the queue was not read, and what would be deleted may have jobs",
                             "Start slurmctld first.");
  std::vector<std::string> lines;
  for (const auto& [entry, jobs] : plan.accounts.in_the_way) {
    const bool returns =
        entry.starts_with("reservation ") && edit.after.reservations.find(entry.substr(12)) != nullptr;
    lines.push_back(printable(fmt::format("{} would be deleted{}, but has {}", entry,
                                          returns ? " and created anew, as scontrol cannot change it so" : "",
                                          listed_jobs(jobs))));
  }
  if (lines.empty()) return;
  objections.refuse(
      join(lines, "\n"),
      plan.accounts.cancelled.empty()
          ? "Wait for the jobs. Without their QOS, those that are pending would never start."
          : "Wait for the jobs. Slurm deletes no association or reservation that has any, so going ahead "
            "cancels them.");
}

}  // namespace

extern const Guard in_use_guard{
    .name = "in-use",
    .override_flag = allow_deleting_in_use,
    .override_help =
        "Delete a QOS that has jobs, or cancel the jobs of an association or reservation to delete it",
    .check = check_in_use,
};

}  // namespace confc::rollout
