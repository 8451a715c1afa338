#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "compiler/diff/risks.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"
#include "rollout/observe/trial.h"

// A budget is GrpTRESMins, GrpWall or MaxTRESMins. Unless AccountingStorageEnforce has `safe`, slurmctld ends
// the running jobs that have used one up.
namespace confc::rollout {
namespace {

bool enforced_already(const Versions& versions) {
  return versions.before && diff::ends_jobs_over_budget(*versions.before);
}

// The QOS that a partition is given by the change, in lower case; empty when it keeps its own.
std::string new_qos_of(const Versions& versions, const Partition& partition) {
  const Partition* old =
      enforced_already(versions) ? versions.before->find_partition(partition.name) : nullptr;
  const std::string_view qos = partition.settings.text("QOS");
  return old != nullptr && iequals(old->settings.text("QOS"), qos) ? "" : to_lower(qos);
}

// The running jobs that come under limits which did not bind them.
std::vector<const LiveJob*> newly_bound_jobs(const FleetFacts& facts) {
  std::vector<const LiveJob*> jobs;
  if (!facts.slurm || !diff::ends_jobs_over_budget(facts.versions.after)) return jobs;
  for (const LiveJob& job : facts.slurm->jobs) {
    if (!job.running() || job.partitions.empty()) continue;
    const Partition* partition = facts.versions.after.find_partition(job.partitions.front());
    if (partition != nullptr &&
        (!enforced_already(facts.versions) || !new_qos_of(facts.versions, *partition).empty()))
      jobs.push_back(&job);
  }
  return jobs;
}

std::vector<Op> ask_budgets(const FleetFacts& facts, const Intent& /*intent*/, const HostFacts& host) {
  if (host.name != facts.site.head || newly_bound_jobs(facts).empty()) return {};
  return {
      list_in_database(facts, "qos", "id,name,grptresmins,grpwall,maxtresmins"),
      list_in_database(facts, "assoc", "id,account,grptresmins,grpwall,maxtresmins,cluster,user,parentname")};
}

bool has_budget(const DatabaseRow& row) { return !row[2].empty() || !row[3].empty() || !row[4].empty(); }

// Whether the user's association, or one of the accounts above it, has a budget.
bool account_has_budget(const LiveJob& job, std::string_view cluster,
                        std::span<const DatabaseRow> associations) {
  std::set<std::string> seen;
  // A job from before the accounting has no account, and is given its user's default one.
  std::vector<std::string> accounts;
  for (const DatabaseRow& row : associations) {
    if (!iequals(row[5], cluster) || row[6] != job.user || (!job.account.empty() && row[1] != job.account))
      continue;
    if (has_budget(row)) return true;
    accounts.push_back(row[1]);
  }
  while (!accounts.empty()) {
    const std::string account = accounts.back();
    accounts.pop_back();
    const auto row = std::ranges::find_if(associations, [&](const DatabaseRow& each) {
      return each[1] == account && each[6].empty() && iequals(each[5], cluster);
    });
    if (row == associations.end() || !seen.insert(account).second) continue;
    if (has_budget(*row)) return true;
    accounts.push_back((*row)[7]);
  }
  return false;
}

void check_budgets(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const auto change = std::ranges::find(plan.changes, diff::Victims::past_budget, &diff::Change::victims);
  if (change == plan.changes.end()) return;
  const auto refuse = [&](const std::string& cause) {
    objections.refuse(fmt::format("{} ends the running jobs that have used up GrpTRESMins, GrpWall or "
                                  "MaxTRESMins, and {}",
                                  diff::describe(*change), cause),
                      "Add `safe` to AccountingStorageEnforce, which lets running jobs finish.");
  };
  if (!facts.slurm) return refuse("the queue was not read");
  if (facts.slurm->hides_jobs) return refuse("PrivateData hides other users' jobs without --sudo");
  const std::span<const Answer> answers = facts.host(facts.site.head)->answers("budgets");
  if (answers.empty()) return;
  const auto qoses = database_rows(answers[0], 5);
  const auto associations = database_rows(answers[1], 8);
  if (!qoses || qoses->empty()) return refuse(qoses ? "sacctmgr lists no QOS" : qoses.error().cause);
  if (!associations) return refuse(associations.error().cause);
  const auto qos_has_budget = [&](const std::string& name) {
    return std::ranges::any_of(*qoses,
                               [&](const DatabaseRow& row) { return row[1] == name && has_budget(row); });
  };
  const bool all_new = !enforced_already(facts.versions);
  const bool any_account = std::ranges::any_of(*associations, has_budget);
  std::vector<std::string> ids;
  for (const LiveJob* job : newly_bound_jobs(facts)) {
    const Partition& partition = *plan.after.find_partition(job->partitions.front());
    if (qos_has_budget(new_qos_of(facts.versions, partition)) ||
        (all_new &&
         (qos_has_budget(job->qos.empty() ? "normal" : job->qos) ||
          (any_account && account_has_budget(*job, plan.after.config->value("ClusterName"), *associations)))))
      ids.push_back(job->shown_id);
  }
  if (!ids.empty()) refuse("one of these binds " + listed_jobs(std::move(ids)));
}

}  // namespace

extern const Guard budgets_guard{
    .name = "budgets",
    .override_flag = allow_job_loss,
    .override_help = "Make a change that ends jobs, or may",
    .asks_slurm = true,
    .check = check_budgets,
    .probe = ask_budgets,
};

}  // namespace confc::rollout
